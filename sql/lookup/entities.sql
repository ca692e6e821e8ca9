-- One row for each of the largest entities in `chosen`, with what tells it apart and some pages.
WITH sizes AS (
    SELECT
        entity, count(DISTINCT doc_id) AS documents, count(*) AS mentions, count(*) OVER () AS entities
    FROM chosen
    GROUP BY entity
    ORDER BY documents DESC, entity
    LIMIT getvariable('most')
),
sampled AS (
    SELECT entity, crawl, page, row_number() OVER (
        PARTITION BY entity ORDER BY confidence DESC NULLS LAST, mention
    ) AS place
    FROM (SELECT DISTINCT ON (entity, doc_id) * FROM chosen ORDER BY entity, doc_id, crawl DESC, mention)
    SEMI JOIN sizes USING (entity)
    QUALIFY row_number() OVER (PARTITION BY entity ORDER BY page) <= 200
),
company AS (
    SELECT entity, name_key, min(name) AS name, count(DISTINCT page) AS pages
    FROM stored_mentions JOIN sampled USING (crawl, page)
    WHERE name_key NOT IN (SELECT name_key FROM chosen)
    GROUP BY entity, name_key
),
frequencies AS (
    SELECT name_key, count(*) AS frequency
    FROM stored_mentions SEMI JOIN company USING (name_key)
    GROUP BY name_key
),
telling AS (
    -- Often on this entity's pages, and seldom elsewhere.
    SELECT entity, list(
        name ORDER BY pages * ln(1 + getvariable('documents') / frequency) DESC, name
    )[:getvariable('features')] AS features
    FROM company JOIN frequencies USING (name_key)
    GROUP BY entity
),
samples AS (
    SELECT entity, list({'doc_id': doc_id, 'title': title, 'url': url} ORDER BY place) AS pages
    FROM (FROM sampled QUALIFY row_number() OVER (PARTITION BY entity ORDER BY place) <= 3)
    JOIN stored_documents USING (crawl, page)
    GROUP BY entity
)
SELECT
    entity_id_of(entity) AS entity_id, label, type, documents, mentions,
    coalesce(features, []) AS features, pages, entities
FROM sizes JOIN labels_of('chosen') USING (entity) LEFT JOIN telling USING (entity) JOIN samples USING (entity)
ORDER BY documents DESC, entity;
