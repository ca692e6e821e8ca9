-- One row for each entity that gave mentions to another, or that has none left anywhere.
WITH flows AS (
    SELECT entity, successor, count(*) AS mentions FROM transitions GROUP BY entity, successor
    QUALIFY successor != entity OR (successor IS NULL AND count(*) OVER (PARTITION BY entity) = 1)
)
SELECT
    getvariable('release') AS release, entity, successor, mentions,
    CASE
        WHEN successor IS NULL THEN 'removed'
        WHEN entity IN (SELECT entity FROM survivors) THEN 'split'
        ELSE 'merged'
    END AS event
FROM flows;
