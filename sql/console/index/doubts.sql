-- One row for each name's most consequential doubt: the least sure mention of a facet, and `other`,
-- the mention to compare it with. A correction moves a facet, so its doubts add up, and they count
-- for more the commoner the name is.
WITH doubtful AS MATERIALIZED (FROM shelved WHERE confidence < getvariable('sure') AND sense = 0),
blocks AS (SELECT block, count(*) AS size FROM shelved SEMI JOIN doubtful USING (block) GROUP BY block),
chosen AS MATERIALIZED (
    SELECT
        block, entity, facet, count(*) AS doubtful,
        arg_min(mention, (confidence, mention)) AS mention,
        sum(1 - confidence) * log2(any_value(size)) AS stake
    FROM doubtful JOIN blocks USING (block)
    GROUP BY block, entity, facet
    QUALIFY row_number() OVER (PARTITION BY block ORDER BY stake DESC, entity, facet) = 1
    ORDER BY stake DESC, block
    LIMIT getvariable('most')
),
neighbours AS MATERIALIZED (
    SELECT *, count(*) OVER (PARTITION BY entity) AS size FROM shelved SEMI JOIN chosen USING (block)
),
-- The surest of the rest of its entity; or, if it is alone, of the name's largest entity.
others AS (
    SELECT chosen.block, arg_max(other, (
        other.entity = chosen.entity, other.size, other.facet != chosen.facet,
        coalesce(other.confidence, 0), other.mention, other.doc
    )) AS other
    FROM chosen JOIN neighbours AS other
        ON other.block = chosen.block AND other.mention != chosen.mention AND other.sense = 0
    GROUP BY chosen.block
)
SELECT neighbours.*, doubtful, other
FROM chosen JOIN neighbours USING (block, mention) JOIN others USING (block)
QUALIFY row_number() OVER (PARTITION BY block ORDER BY doc DESC) = 1
ORDER BY stake DESC, block;
