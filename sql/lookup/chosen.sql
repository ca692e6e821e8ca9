-- One row of `chosen` for each mention of the entities that a name, or an entity key, stands for.
-- It narrows the deltas before adding them up, which is what keeps a look-up quick.
CREATE OR REPLACE TEMP MACRO latest_of(wanted) AS TABLE
SELECT mention, block, entity, facet, confidence
FROM (
    FROM stored_members SEMI JOIN query_table(wanted) USING (mention)
    QUALIFY release = max(release) OVER (PARTITION BY mention)
) AS members
JOIN (
    SELECT cluster, arg_max(entity, release) AS entity
    FROM stored_clusters
    WHERE cluster IN (SELECT cluster FROM stored_members SEMI JOIN query_table(wanted) USING (mention))
    GROUP BY cluster
) AS clusters USING (cluster);

CREATE OR REPLACE TEMP TABLE named AS
SELECT mention FROM stored_mentions WHERE name_key = getvariable('name_key');

CREATE OR REPLACE TEMP TABLE wanted AS
SELECT entity FROM latest_of('named') UNION SELECT unnest(getvariable('entities')::BIGINT[]);

CREATE OR REPLACE TEMP TABLE candidates AS
SELECT mention
FROM stored_members
WHERE cluster IN (SELECT cluster FROM stored_clusters SEMI JOIN wanted USING (entity));

CREATE OR REPLACE TEMP TABLE chosen AS
SELECT latest.*, crawl, doc_id, page, name, name_key, type
FROM latest_of('candidates') AS latest
SEMI JOIN wanted USING (entity)
JOIN stored_mentions USING (mention);
