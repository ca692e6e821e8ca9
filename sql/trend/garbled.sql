-- One row: the share of pages that open with a sign of wrong decoding, and one of them. The signs
-- are a replacement character, a control character, and UTF-8 that was read as Latin-1.
SELECT coalesce(avg(garbled::INTEGER), 0) AS share, min(doc_id) FILTER (garbled) AS doc_id
FROM (
    SELECT doc_id, regexp_matches(
        left(text, 2000), '[\x{FFFD}\x00-\x08\x0E-\x1A\x{80}-\x{9F}]|[ÂÃÐÑ][\x{A0}-\x{BF}]|â€'
    ) AS garbled
    FROM documents
);
