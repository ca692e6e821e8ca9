-- One row for each way that an article of the dump is tied to a seed of a name.
WITH ties AS (
    SELECT seed AS page, name_key, seed, 'seed' AS direction FROM senses
    UNION ALL
    SELECT source, name_key, seed, 'in' FROM edges JOIN senses ON target = seed
    UNION ALL
    SELECT target, name_key, seed, 'out' FROM edges JOIN senses ON source = seed
    UNION ALL
    -- Where the name is itself a link's text, the link says what it means, seed or not.
    SELECT DISTINCT links.page, anchor, article, 'text'
    FROM links JOIN article_of ON links.target = article_of.page
    SEMI JOIN senses ON anchor = name_key
    WHERE NOT lower_case
)
SELECT batch, version, name_key, seed, direction
FROM ties JOIN pages USING (page)
WHERE kind = 'article'
ORDER BY batch;
