-- One row for each name on the pages of the mentions that were asked about.
SELECT DISTINCT name_key, standard_key, name FROM stored_mentions SEMI JOIN asked USING (crawl, page) ORDER BY name;
