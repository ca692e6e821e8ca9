-- One row for each class of the paper's Table 3 that has names, by the entropy of their entities.
WITH
shares AS (
    SELECT name_key, count(*) / sum(count(*)) OVER (PARTITION BY name_key) AS share
    FROM judged WHERE kept GROUP BY name_key, seed
),
names AS (SELECT -sum(share * ln(share)) AS nats, count(*) AS entities FROM shares GROUP BY name_key)
SELECT
    (nats >= 0.1)::INT + (nats >= 0.5)::INT + (nats >= 1)::INT AS class,
    count(*) AS names, sum(entities)::BIGINT AS entities
FROM names GROUP BY class;
