-- One row for each article that an ambiguous name may mean.
CREATE TABLE candidates AS
WITH
found AS (
    SELECT name_key, article AS seed, if(kind = 'redirect', 2, 1) AS origin
    FROM titles JOIN article_of USING (page) LEFT JOIN pages USING (page)
    UNION ALL
    SELECT name_key, article, 3
    FROM links JOIN titles USING (page) JOIN article_of ON links.target = article_of.page
    WHERE entry
),
-- What editors mostly link in lower case is a common noun: "function", "bass".
common AS (
    SELECT anchor AS name_key FROM links SEMI JOIN found ON anchor = name_key
    GROUP BY anchor HAVING avg(lower_case::INT) > 0.5
)
SELECT name_key, seed, min(origin) AS origin, max(origin) = 3 AS listed
FROM found ANTI JOIN common USING (name_key)
WHERE name_key IS NOT NULL
GROUP BY name_key, seed
QUALIFY count(*) OVER (PARTITION BY name_key) > 1;

-- In a partial dump, "Moscow, Russia" without a page may be a redirect to "Moscow". Unless a
-- disambiguation page lists it, it is no seed if a third of the pages round "Moscow" say "Russia".
-- Nor is "Columbus, OH", which abbreviates some other title.
CREATE TABLE placed AS
SELECT DISTINCT candidates.name_key, seed, place
FROM candidates JOIN wiki_titles ON seed = page ANTI JOIN pages USING (page)
WHERE place != '' AND NOT listed;

CREATE TABLE witnesses AS
WITH
plain AS (
    SELECT name_key, article
    FROM titles JOIN article_of USING (page) SEMI JOIN placed USING (name_key)
    WHERE NOT qualified
),
round AS (
    SELECT name_key, source AS page FROM edges JOIN plain ON target = article
    UNION
    SELECT name_key, article FROM plain
)
SELECT name_key, seed, place, version
FROM (FROM round JOIN pages USING (page) QUALIFY row_number() OVER (PARTITION BY name_key ORDER BY page) <= 20)
JOIN placed USING (name_key)
ANTI JOIN edges ON source = page AND edges.target = seed;

CREATE TABLE doubtful AS
SELECT name_key, seed FROM placed WHERE regexp_full_match(place, '[A-Z]{2,3}')
UNION
SELECT name_key, seed
FROM (SELECT DISTINCT name_key, seed, version, contains(text, place) AS says FROM wiki_pages JOIN witnesses USING (version))
GROUP BY name_key, seed
HAVING avg(says::INT) >= 1 / 3;

CREATE TABLE senses AS
SELECT name_key, seed, origin FROM candidates ANTI JOIN doubtful USING (name_key, seed)
QUALIFY count(*) OVER (PARTITION BY name_key) > 1;

WITH
spellings AS (
    SELECT name_key, wiki, spelling, name, count(DISTINCT page) AS uses
    FROM wiki_titles SEMI JOIN senses USING (name_key)
    GROUP BY ALL
),
spelled AS (
    SELECT name_key, wiki, spelling, arg_max(name, (uses, name)) AS name FROM spellings GROUP BY ALL
),
titled AS (
    SELECT page AS seed, min(title) AS title
    FROM wiki_titles SEMI JOIN senses ON page = seed
    GROUP BY page
)
SELECT * REPLACE (['title', 'redirect', 'disambiguation page'][origin] AS origin)
FROM senses JOIN spelled USING (name_key) JOIN titled USING (seed);
