-- One row of `article_of` for each title that leads to an article, whether or not the dump has it.
-- Ranks and keys stand where aggregates of text would do, as those cannot spill to disk.

-- Of a page that is in several dumps, the newest version.
CREATE TABLE pages AS
SELECT DISTINCT page, version, batch, kind, target
FROM wiki_pages
QUALIFY rank() OVER (PARTITION BY page ORDER BY timestamp DESC, version, target, kind, batch) = 1;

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
CREATE TABLE twins AS
SELECT page, likeness, kind IS NOT NULL AS held
FROM titles
SEMI JOIN (SELECT likeness FROM titles GROUP BY likeness HAVING count(*) > 1) USING (likeness)
LEFT JOIN pages USING (page)
WHERE kind IS DISTINCT FROM 'redirect';

CREATE TABLE respelled AS
WITH uses AS (
    SELECT target AS page, count(*) AS uses
    FROM (SELECT DISTINCT target, version FROM links SEMI JOIN twins ON target = twins.page)
    GROUP BY target
)
SELECT page AS target, first_value(page) OVER best_first AS usual
FROM twins LEFT JOIN uses USING (page)
WINDOW best_first AS (PARTITION BY likeness ORDER BY held DESC, uses DESC NULLS LAST, page)
QUALIFY NOT held;

CREATE TABLE article_of AS
SELECT *
FROM (SELECT page, coalesce(usual, target) AS article FROM followed LEFT JOIN respelled USING (target))
ANTI JOIN (
    SELECT page AS article FROM titles WHERE disambiguation
    UNION ALL
    SELECT page FROM pages WHERE kind = 'disambiguation'
) USING (article);

DROP TABLE followed;

CREATE TABLE edges AS
SELECT DISTINCT links.page AS source, article AS target
FROM links JOIN article_of ON links.target = article_of.page
WHERE kind = 'article' AND links.page != article;
