-- One row: a release's size, counted from its files.
SELECT
    (SELECT count(*) FROM stored_documents) AS documents,
    count(*) AS mentions,
    count(DISTINCT entity) AS entities
FROM stored_mentions JOIN entity_of USING (mention);
