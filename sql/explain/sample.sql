-- One row for each mention that the method is shown: the two, their entities' profiles, and a
-- sample of the rest of the block.
WITH ranked AS (
    SELECT
        mention, page, entity,
        mention IN (SELECT mention FROM asked) AS is_asked,
        if(entity IN (SELECT entity FROM neighbours SEMI JOIN asked USING (mention)), entity, NULL) AS side
    FROM neighbours
    QUALIFY row_number() OVER (PARTITION BY side ORDER BY is_asked DESC, mention) <= getvariable('most')
)
SELECT DISTINCT ON (mention) mention, entity, page, batch, row
FROM ranked JOIN stored_mentions USING (mention, page)
ORDER BY mention, crawl DESC;
