-- One row for each of some documents in each crawl, with what it is known by.
SELECT doc_id, url, query FROM stored_documents WHERE list_contains(getvariable('doc_ids')::VARCHAR[], doc_id);
