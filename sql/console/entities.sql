-- One row for each entity of `members`, largest first.
WITH spellings AS (
    SELECT entity, list(name ORDER BY uses DESC, length(name) DESC, name) AS names
    FROM (SELECT entity, name, count(*) AS uses FROM members GROUP BY ALL)
    GROUP BY entity
),
kinds AS (
    SELECT entity, arg_max(type, (uses, type)) AS type
    FROM (SELECT entity, type, count(*) AS uses FROM members GROUP BY ALL)
    GROUP BY entity
),
totals AS (
    SELECT entity, count(*) AS mentions, count(DISTINCT doc_id) AS documents, count(DISTINCT facet) AS facets
    FROM members
    GROUP BY entity
)
SELECT entity_id_of(entity) AS entity_id, names[1] AS label, names[2:] AS aliases, type, totals.*
FROM totals JOIN spellings USING (entity) JOIN kinds USING (entity)
ORDER BY mentions DESC, entity;
