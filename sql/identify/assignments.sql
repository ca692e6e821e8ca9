-- One row for each mention of the crawls that have arrived, as it will be published.
CREATE VIEW assignments AS
SELECT
    crawl, doc_id, url, name, entity_id_of(entity) AS entity_id, type, confidence, cut
FROM mentions
JOIN entity_of USING (mention)
LEFT JOIN (SELECT crawl, doc_id, url FROM documents) USING (crawl, doc_id);
