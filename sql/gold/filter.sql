-- One row for each gold mention. `judged` has every page and name that it mentions, kept or not.
CREATE TABLE judged AS
WITH
ties AS (
    SELECT *, 'wikipedia' AS source FROM wiki_ties
    UNION ALL
    SELECT *, 'crawl' FROM crawl_ties
),
pages AS (
    SELECT
        doc_id, name_key, max(source) AS source, min(seed) AS seed, min(seed) != max(seed) AS several,
        arg_min(direction, list_position(['seed', 'in', 'out'], direction)) AS direction
    FROM ties
    GROUP BY doc_id, name_key
),
names AS (
    SELECT name_key, count(DISTINCT seed) AS entities, count(*) AS mentions
    FROM pages WHERE NOT several GROUP BY name_key
),
-- The same entity has a title in each wiki, so a name takes its gold from one of them.
chosen AS (
    SELECT max({'enough': entities >= getvariable('min_entities'), 'mentions': mentions, 'key': name_key}) AS best
    FROM names JOIN (SELECT DISTINCT name_key, spelling FROM seeds) USING (name_key)
    GROUP BY spelling
)
SELECT pages.* EXCLUDE (several), NOT several AS one_seed, NOT several AND coalesce(best.enough, false) AS kept
FROM pages LEFT JOIN chosen ON best.key = name_key;

SELECT doc_id, name, title AS entity, source, direction
FROM judged JOIN seeds USING (name_key, seed)
WHERE kept
ORDER BY name, entity, doc_id;
