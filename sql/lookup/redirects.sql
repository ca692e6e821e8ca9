-- One row for each entity that a retired id now leads to, or one without any if it was removed.
SELECT successor_id, event, release FROM redirects WHERE entity_id = getvariable('entity_id') ORDER BY ALL;
