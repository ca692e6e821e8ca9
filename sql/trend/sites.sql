-- One row: the site with the most pages in a crawl, and its share of them all.
SELECT arg_max(site, (pages, site)) FILTER (site IS NOT NULL) AS site,
    coalesce(max(pages) FILTER (site IS NOT NULL) / sum(pages), 0) AS share
FROM (SELECT site, count(*) AS pages FROM documents GROUP BY site);
