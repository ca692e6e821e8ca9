-- One row for each article that an ambiguous name may mean.
CREATE TABLE found AS
SELECT name_key, article AS seed, if(kind = 'redirect', 2, 1) AS origin
FROM titles JOIN article_of USING (page) LEFT JOIN pages USING (page)
WHERE name_key IS NOT NULL
UNION ALL
SELECT name_key, article, 3
FROM links JOIN titles USING (page) JOIN article_of ON links.target = article_of.page
WHERE entry AND name_key IS NOT NULL;

CREATE TABLE repeated AS SELECT name_key FROM found GROUP BY name_key HAVING min(seed) < max(seed);

CREATE TABLE candidates AS
-- What editors mostly link in lower case is a common noun: "function", "bass".
WITH common AS (
    SELECT anchor AS name_key FROM links SEMI JOIN repeated ON anchor = name_key
    GROUP BY anchor HAVING avg(lower_case::INT) > 0.5
)
SELECT name_key, seed, min(origin) AS origin, max(origin) = 3 AS listed
FROM found SEMI JOIN repeated USING (name_key) ANTI JOIN common USING (name_key)
GROUP BY name_key, seed;

DROP TABLE found;

-- In a partial dump, "Lucan (poet)" without a page may be a redirect to "Lucan". Unless a
-- disambiguation page lists it, it is no seed if a third of the pages round "Lucan" say "poet".
-- Nor is "Columbus, OH", which abbreviates some other title.
CREATE TABLE unsure AS
SELECT DISTINCT candidates.name_key, seed, title, name, qualifier
FROM candidates JOIN wiki_titles ON seed = page ANTI JOIN pages USING (page)
WHERE qualifier != '' AND NOT listed;

CREATE TABLE witnesses AS
WITH
plain AS (
    SELECT name_key, article
    FROM titles JOIN article_of USING (page) SEMI JOIN unsure USING (name_key)
    WHERE NOT qualified
),
round AS (
    SELECT name_key, source AS page FROM edges JOIN plain ON target = article
    UNION
    SELECT name_key, article FROM plain
)
SELECT name_key, seed, title, name, qualifier, version
FROM (
    FROM round JOIN pages USING (page)
    QUALIFY row_number() OVER (PARTITION BY name_key ORDER BY page) <= 20
)
JOIN unsure USING (name_key)
ANTI JOIN edges ON source = page AND edges.target = seed;

-- Going by rows, DuckDB would hold the pages' text in memory rather than the witnesses.
SET disabled_optimizers = 'join_order,build_side_probe_side';

CREATE TABLE doubtful AS
SELECT name_key, seed FROM unsure WHERE regexp_matches(title, ', [A-Z]{2,3}$')
UNION
SELECT name_key, seed
FROM (
    -- A place may be anywhere on the page. What brackets hold is too common a word for that.
    SELECT DISTINCT name_key, seed, version, contains(
        if(ends_with(title, ')'), substr(text, greatest(strpos(text, name) - 80, 1), 180), text),
        qualifier
    ) AS says
    FROM wiki_pages JOIN witnesses USING (version)
)
GROUP BY name_key, seed
HAVING avg(says::INT) >= 1 / 3;

RESET disabled_optimizers;

CREATE TABLE senses AS
SELECT name_key, seed, origin FROM candidates ANTI JOIN doubtful USING (name_key, seed)
QUALIFY count(*) OVER (PARTITION BY name_key) > 1;

WITH
spelled AS (
    SELECT name_key, wiki, spelling, name
    FROM (SELECT DISTINCT page, name_key, wiki, spelling, name FROM wiki_titles SEMI JOIN senses USING (name_key))
    GROUP BY name_key, wiki, spelling, name
    QUALIFY rank() OVER (PARTITION BY name_key ORDER BY count(*) DESC, name DESC) = 1
),
titled AS (SELECT DISTINCT page AS seed, title FROM wiki_titles SEMI JOIN senses ON page = seed)
SELECT * REPLACE (['title', 'redirect', 'disambiguation page'][origin] AS origin)
FROM senses JOIN spelled USING (name_key) JOIN titled USING (seed);
