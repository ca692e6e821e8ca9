-- One row is a paragraph that a site repeats on pages that otherwise differ.
WITH pages AS (
    -- Exact copies are one page.
    SELECT site_key, keys, lengths, min(title_key) AS title_key, min(doc_id) AS page
    FROM paragraphs
    WHERE site_key IN (SELECT site_key FROM paragraphs GROUP BY site_key HAVING count(*) >= 3)
    GROUP BY site_key, keys, lengths
),
sites AS (
    SELECT site_key, count(*) AS site_pages FROM pages GROUP BY site_key
),
uses AS (
    SELECT DISTINCT site_key, page, title_key, unnest(keys) AS paragraph, unnest(lengths) AS length
    FROM pages
),
counted AS (
    SELECT *, count(*) OVER (PARTITION BY paragraph) AS pages FROM uses
),
levels AS (
    SELECT page, pages, sum(length) AS length FROM counted GROUP BY page, pages
),
-- Boilerplate stands beside text that is much rarer than itself. The body of a page that has
-- many near copies does not: beside it there is only a date or a counter.
beside AS (
    SELECT
        page,
        pages,
        sum(length) OVER (PARTITION BY page) AS page_length,
        sum(length) OVER (
            PARTITION BY page ORDER BY log2(pages)
            RANGE BETWEEN UNBOUNDED PRECEDING AND 0.99 PRECEDING
        ) AS rarer_length
    FROM levels
)
SELECT site_key, paragraph
FROM counted
JOIN sites USING (site_key)
JOIN beside USING (page, pages)
-- A short cell such as "Chicago" on a few pages of a large site is a fact about those pages.
WHERE pages >= 3 AND (pages >= 0.2 * site_pages OR (pages >= 10 AND length >= 80))
GROUP BY site_key, paragraph
HAVING count(*) FILTER (rarer_length >= greatest(0.25 * page_length, 40)) >= 3
    OR count(DISTINCT title_key) FILTER (rarer_length >= 40) >= 3
