-- One row for each name on the pages that give features their words.
SELECT DISTINCT name_key, standard_key, name FROM stored_mentions SEMI JOIN worded USING (page) ORDER BY name;
