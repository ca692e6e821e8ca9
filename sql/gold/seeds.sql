-- One row for each article that an ambiguous name may mean.
CREATE TABLE senses AS
WITH
candidates AS (
    SELECT name_key, article AS seed, if(kind = 'redirect', 2, 1) AS origin
    FROM titles JOIN article_of USING (page) LEFT JOIN pages USING (page)
    UNION ALL
    SELECT name_key, article, 3
    FROM links JOIN titles USING (page) JOIN article_of ON links.target = article_of.page
    WHERE entry
),
-- What editors mostly link in lower case is a common noun: "function", "bass".
common AS (
    SELECT anchor AS name_key FROM links SEMI JOIN candidates ON anchor = name_key
    GROUP BY anchor HAVING avg(lower_case::INT) > 0.5
),
named AS (
    SELECT name_key, seed, min(origin) AS origin
    FROM candidates ANTI JOIN common USING (name_key)
    WHERE name_key IS NOT NULL
    GROUP BY name_key, seed
    QUALIFY count(*) OVER (PARTITION BY name_key) > 1
)
SELECT * FROM named;

WITH
spelled AS (
    SELECT name_key, min(wiki) AS wiki, min(spelling) AS spelling, max(name) AS name
    FROM wiki_titles SEMI JOIN senses USING (name_key)
    GROUP BY name_key
),
titled AS (
    SELECT page AS seed, min(title) AS title
    FROM wiki_titles SEMI JOIN senses ON page = seed
    GROUP BY page
)
SELECT * REPLACE (['title', 'redirect', 'disambiguation page'][origin] AS origin)
FROM senses JOIN spelled USING (name_key) JOIN titled USING (seed);
