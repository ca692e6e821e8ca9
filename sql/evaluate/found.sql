-- One row for each gold row whose mention the release has.
SELECT doc_id, name, entity
FROM gold_rows JOIN gold_names USING (name) SEMI JOIN stored_mentions USING (doc_id, name_key);
