-- One row for each mention in each crawl, in order of entity.
SELECT
    entity, facet, block, mention, name_key, doc, name, type, sense,
    if(isnan(confidence), NULL, confidence) AS confidence,
    starts[1] AS first_start, ends[1] AS first_end
FROM (SELECT * EXCLUDE (doc) FROM stored_mentions)
JOIN numbered USING (crawl, page)
JOIN entity_of USING (mention)
ORDER BY entity;
