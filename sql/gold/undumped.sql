-- One row for each document that is not a page of the dump, which speaks for those itself.
SELECT doc_id, url, links, concat_ws(chr(10), title, text) AS text
FROM documents ANTI JOIN dumped USING (doc_id)
WHERE NOT coalesce(regexp_matches(url, '(?i)(\(|%28)disambiguation(\)|%29)'), false);
