-- One row for each document of each crawl.
SELECT doc_id FROM stored_documents;
