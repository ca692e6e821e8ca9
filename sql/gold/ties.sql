-- One row for each seed that a page is tied to, for each name that it mentions.
SELECT DISTINCT doc_id, name_key, seed, pairs.direction
FROM candidates JOIN pairs USING (row, name_key) JOIN ids USING (row)
WHERE mentioned;
