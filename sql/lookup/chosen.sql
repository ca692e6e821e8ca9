-- One row of `chosen` for each mention of the entities that a name, or an entity key, stands for.
CREATE OR REPLACE TEMP TABLE wanted AS
SELECT entity
FROM entity_of
WHERE mention IN (SELECT mention FROM stored_mentions WHERE name_key = getvariable('name_key'))
UNION
SELECT unnest(getvariable('entities')::BIGINT[]);

CREATE OR REPLACE TEMP TABLE placed AS
SELECT mention, block, entity, facet, confidence FROM entity_of SEMI JOIN wanted USING (entity);

CREATE OR REPLACE TEMP TABLE chosen AS
SELECT placed.*, crawl, doc_id, page, name, name_key, type
FROM stored_mentions JOIN placed USING (mention);
