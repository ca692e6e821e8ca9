-- One row for each document that the gold has too.
SELECT DISTINCT doc_id FROM stored_documents SEMI JOIN gold_rows USING (doc_id);
