-- One row for each assignment in a document that the gold has.
SELECT doc_id, name, entity AS entity_id, cut
FROM stored_mentions SEMI JOIN gold USING (doc_id) JOIN entity_of USING (mention);
