-- The stored rows, less those of forgotten seeds and pages, and of names left with one seed.
CREATE TABLE seeds AS FROM clean_seeds QUALIFY count(*) OVER (PARTITION BY name_key) > 1;

CREATE VIEW approaches AS FROM stored_approaches SEMI JOIN seeds USING (seed);

CREATE VIEW wiki_ties AS
FROM stored_wiki_ties SEMI JOIN seeds USING (name_key) SEMI JOIN dumped USING (doc_id);

CREATE VIEW crawl_ties AS FROM stored_crawl_ties SEMI JOIN seeds USING (name_key);
