-- One row: a release's share of entities with one mention, its largest entity, and the share of its
-- mentions that had another id in the release before.
SELECT
    avg((size = 1)::INTEGER) AS singletons,
    max(size) AS largest,
    (
        SELECT coalesce(sum(mentions), 0) FROM lineage
        WHERE release = getvariable('release') AND successor IS NOT NULL
    ) / sum(size) AS churn
FROM (SELECT count(*) AS size FROM entity_of GROUP BY entity);
