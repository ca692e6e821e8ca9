-- One row: an entity's mentions by crawl, and its commonest sites.
SELECT
    (SELECT histogram(crawl) FROM members) AS by_crawl,
    count(*) AS site_count,
    coalesce(list({'site': site, 'mentions': mentions} ORDER BY mentions DESC, site)[:getvariable('most')], []) AS sites
FROM (SELECT site, count(*) AS mentions FROM members WHERE site IS NOT NULL GROUP BY site);
