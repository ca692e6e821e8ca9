-- One row of `asked` for each of the two mentions, from the newest page that has it.
CREATE TEMP TABLE asked AS
SELECT DISTINCT ON (side)
    side, mention, doc_id, name, title, url, snippet_of(text, starts, ends) AS snippet,
    text, site, links, stored_mentions.crawl, stored_mentions.page
FROM (
    SELECT unnest([0, 1]) AS side, unnest(getvariable('mentions')::BIGINT[]) AS mention
) AS sides
JOIN stored_mentions USING (mention)
JOIN (FROM stored_documents WHERE list_contains(getvariable('doc_ids'), doc_id)) USING (crawl, doc_id)
ORDER BY side, date DESC NULLS LAST, crawl DESC;

CREATE TEMP TABLE neighbours AS
FROM entity_of
WHERE block IN (SELECT block FROM stored_members SEMI JOIN asked USING (mention));

SELECT asked.*, entity_id_of(entity) AS entity_id, entity, block, facet, confidence, cut
FROM asked JOIN neighbours USING (mention)
ORDER BY side;
