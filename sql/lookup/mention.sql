-- One row, if a document (or any, when none is given) has a mention of a name: its first sense.
SELECT mention, doc_id, name
FROM stored_mentions
WHERE name_key = getvariable('name_key') AND coalesce(doc_id = getvariable('doc_id'), true)
ORDER BY sense, mention
LIMIT 1;
