-- One row for each gold mention. `judged` has every page and name that it mentions, kept or not.
-- Stored first, as DuckDB can run out of memory when it aggregates straight from a union.
CREATE TABLE ties AS SELECT *, true AS dumped FROM wiki_ties UNION ALL SELECT *, false FROM crawl_ties;

CREATE TABLE pairs AS
SELECT
    doc_id, name_key, min(seed) AS seed, min(seed) = max(seed) AS one_seed,
    if(bool_or(dumped), 'wikipedia', 'crawl') AS source,
    ['seed', 'in', 'out'][min(list_position(['seed', 'in', 'out'], direction))] AS direction
FROM ties
GROUP BY doc_id, name_key;

DROP TABLE ties;

-- The same entity has a title in each wiki, so a name takes its gold from one of them.
CREATE TABLE chosen AS
WITH names AS (
    SELECT name_key, sum(mentions) AS mentions
    FROM (SELECT name_key, seed, count(*) AS mentions FROM pairs WHERE one_seed GROUP BY ALL)
    GROUP BY name_key
    HAVING count(*) >= getvariable('min_entities')
)
SELECT name_key, true AS enough
FROM names JOIN (SELECT DISTINCT name_key, spelling FROM seeds) USING (name_key)
QUALIFY rank() OVER (PARTITION BY spelling ORDER BY mentions DESC, name_key) = 1;

CREATE VIEW judged AS
SELECT pairs.*, one_seed AND enough IS NOT NULL AS kept FROM pairs LEFT JOIN chosen USING (name_key);

SELECT doc_id, name, title AS entity, source, direction
FROM judged JOIN seeds USING (name_key, seed)
WHERE kept
ORDER BY name, entity, doc_id;
