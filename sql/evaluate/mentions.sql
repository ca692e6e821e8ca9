-- One row for each mention of a name that the gold has. E_t and C_rat need those beyond the gold.
SELECT doc_id, name_key, mention FROM stored_mentions SEMI JOIN gold_names USING (name_key);
