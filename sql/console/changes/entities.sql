-- One row for each of the entities that changed most. Moves between entities come before growth.
WITH changed AS (
    SELECT
        entity, min(mention) AS mention,
        count(*) FILTER (gained AND other IS NULL) AS added,
        count(*) FILTER (NOT gained AND other IS NULL) AS removed,
        count(*) FILTER (gained AND other IS NOT NULL) AS moved_in,
        count(*) FILTER (NOT gained AND other IS NOT NULL) AS moved_out
    FROM (
        SELECT mention, now AS entity, was AS other, true AS gained FROM differences
        UNION ALL
        SELECT mention, was, now, false FROM differences
    )
    WHERE entity IS NOT NULL
    GROUP BY entity
    ORDER BY moved_in + moved_out DESC, added + removed DESC, entity
    LIMIT getvariable('most')
),
sizes AS (
    SELECT entity, count(*) AS mentions, min(mention) AS survivor
    FROM newer SEMI JOIN changed USING (entity)
    GROUP BY entity
),
sampled AS (SELECT * REPLACE (coalesce(survivor, mention) AS mention) FROM changed LEFT JOIN sizes USING (entity)),
-- Only the newer release's names, as the older one's may have been forgotten.
labels AS (SELECT mention, min(name) AS label FROM mentions SEMI JOIN sampled USING (mention) GROUP BY mention)
SELECT
    entity_id_of(entity) AS entity_id, label, coalesce(sampled.mentions, 0) AS mentions,
    added, removed, moved_in, moved_out
FROM sampled LEFT JOIN labels USING (mention)
ORDER BY moved_in + moved_out DESC, added + removed DESC, entity;
