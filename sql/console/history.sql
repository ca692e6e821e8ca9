-- One row for each of the latest times that an id gave or took mentions.
FROM lineage
WHERE entity_id = getvariable('entity_id') OR successor_id = getvariable('entity_id')
ORDER BY release DESC, mentions DESC, entity_id, successor_id
LIMIT getvariable('most');
