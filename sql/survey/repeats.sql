-- One row for each record whose id a better one has: the newer, else the higher content hash.
CREATE TABLE ranked AS
SELECT
    doc_id, content_hash, page, date, batch, row,
    row_number() OVER (
        PARTITION BY doc_id ORDER BY date DESC NULLS LAST, content_hash DESC, file, position
    ) = 1 AS kept
FROM records;

CREATE VIEW paragraphs AS
SELECT DISTINCT all_paragraphs.*
FROM all_paragraphs SEMI JOIN (FROM ranked WHERE kept) USING (doc_id, content_hash);

SELECT batch, row FROM ranked WHERE NOT kept ORDER BY batch;
