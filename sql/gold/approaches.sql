-- One row for each title or address by which a crawled page can be tied to a seed.
SELECT unnest(['in', 'seed']) AS direction, page AS key, article AS seed
FROM article_of SEMI JOIN senses ON article = seed
UNION ALL
SELECT 'out', address, page
FROM (SELECT DISTINCT page, address FROM wiki_urls JOIN pages USING (version))
SEMI JOIN senses ON page = seed
UNION ALL
SELECT 'out to a title', target, source FROM edges SEMI JOIN senses ON source = seed;
