-- One row for each entity of `members`, largest first.
WITH totals AS (
    SELECT entity, count(*) AS mentions, count(DISTINCT doc_id) AS documents, count(DISTINCT facet) AS facets
    FROM members
    GROUP BY entity
)
SELECT entity_id_of(entity) AS entity_id, label, aliases, type, totals.*
FROM totals JOIN labels_of('members') USING (entity)
ORDER BY mentions DESC, entity;
