-- One row for each key of a block that holds a gold name. No other block can change a score.
SELECT DISTINCT unnest([name_key, standard_key, family_key]) AS key
FROM stored_mentions SEMI JOIN gold_names USING (name_key);
