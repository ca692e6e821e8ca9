-- One row for each crawl that has mentions with an entity.
SELECT crawl, count(*) AS named_documents, sum(mentions)::BIGINT AS assigned
FROM (SELECT doc, count(*) AS mentions FROM shelved GROUP BY doc) JOIN numbered USING (doc)
GROUP BY crawl;
