-- One row for each name, under its commonest spelling.
SELECT *, strip_accents(lower(name)) AS plain
FROM (
    SELECT name_key, arg_max(name, (uses, name)) AS name, sum(uses)::BIGINT AS mentions
    FROM (SELECT name_key, name, count(*) AS uses FROM shelved GROUP BY ALL)
    GROUP BY name_key
)
ORDER BY name_key;
