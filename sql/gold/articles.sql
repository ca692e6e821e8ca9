-- One row of `article_of` for each title that leads to an article, whether or not the dump has it.

-- Of a page that is in several dumps, the newest version.
CREATE TABLE pages AS
SELECT page, unnest(max({'at': timestamp, 'version': version, 'kind': kind, 'target': target, 'batch': batch}))
FROM wiki_pages
GROUP BY page;

CREATE TABLE titles AS
SELECT DISTINCT page, likeness, name_key, qualifier != '' AS qualified, disambiguation FROM wiki_titles;

CREATE VIEW links AS
SELECT page, pages.kind, wiki_links.* FROM wiki_links JOIN pages USING (version);

-- A redirect that is still moving after eight hops is in a loop, and leads nowhere.
CREATE TABLE followed AS
WITH RECURSIVE
redirects AS (SELECT page, target FROM pages WHERE kind = 'redirect'),
hops AS (
    SELECT page, target, 1 AS hop FROM redirects
    UNION ALL
    SELECT hops.page, redirects.target, hop + 1
    FROM hops JOIN redirects ON hops.target = redirects.page
    WHERE hop < 8
)
SELECT page, target FROM hops ANTI JOIN redirects ON hops.target = redirects.page
WHERE target IS NOT NULL
UNION ALL
SELECT page, page FROM titles ANTI JOIN redirects USING (page);

-- Titles without a page may be redirects that the dump lacks. Those that differ only in case or
-- punctuation are taken for one: a title with a page if there is one, else the most linked.
CREATE TABLE article_of AS
WITH
uses AS (SELECT target AS page, count(DISTINCT version) AS uses FROM links GROUP BY target),
known AS (
    SELECT page, likeness, disambiguation, kind, coalesce(uses, 0) AS uses
    FROM titles LEFT JOIN pages USING (page) LEFT JOIN uses USING (page)
    WHERE kind IS DISTINCT FROM 'redirect'
),
chosen AS (
    SELECT likeness, max({'held': kind IS NOT NULL, 'uses': uses, 'page': page}).page AS usual
    FROM known GROUP BY likeness
),
meant AS (
    SELECT page AS target, if(kind IS NULL, usual, page) AS article
    FROM known JOIN chosen USING (likeness)
)
SELECT followed.page, article
FROM followed
JOIN meant USING (target)
JOIN known ON known.page = article
WHERE NOT disambiguation AND kind IS DISTINCT FROM 'disambiguation';

CREATE TABLE edges AS
SELECT DISTINCT links.page AS source, article AS target
FROM links JOIN article_of ON links.target = article_of.page
WHERE kind = 'article' AND links.page != article;
