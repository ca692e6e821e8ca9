-- No rows: what every connection starts with.
SET GLOBAL TimeZone = 'UTC';
SET enable_progress_bar = false;

-- An entity is a 64-bit key inside the lake, and "e" with 16 hexadecimal digits outside it.
CREATE MACRO entity_id_of(key) AS printf('e%016x', key);

-- One row for each entity in a table of mentions: its commonest spelling and type, and its others.
CREATE MACRO labels_of(members) AS TABLE
SELECT entity, names[1] AS label, names[2:] AS aliases, type
FROM (
    SELECT entity, list(name ORDER BY uses DESC, length(name) DESC, name) AS names
    FROM (SELECT entity, name, count(*) AS uses FROM query_table(members) GROUP BY ALL)
    GROUP BY entity
)
JOIN (
    SELECT entity, arg_max(type, (uses, type)) AS type
    FROM (SELECT entity, type, count(*) AS uses FROM query_table(members) GROUP BY ALL)
    GROUP BY entity
) USING (entity);
