-- One row for each of an entity's largest facets, with its surest mention.
SELECT
    facet, facet_id_of(facet) AS facet_id, mentions, confidence,
    mention_id_of(surest.name_key, surest.mention) AS mention_id
FROM (
    SELECT
        facet, count(*) AS mentions, round(avg(confidence), 3) AS confidence,
        arg_max({'name_key': name_key, 'mention': mention}, (sense = 0, coalesce(confidence, 0), mention)) AS surest
    FROM members
    GROUP BY facet
)
ORDER BY mentions DESC, facet
LIMIT getvariable('most');
