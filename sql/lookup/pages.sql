-- One row for each document that has one of some ids or URLs.
SELECT DISTINCT doc_id, url
FROM stored_documents
WHERE list_contains(getvariable('pages')::VARCHAR[], doc_id)
    OR list_contains(getvariable('pages')::VARCHAR[], url);
