-- One row for each entity of `members`: the surest mention of its largest facet, if a correction
-- can name that one.
SELECT unnest(arg_max(members, (
    sense = 0, size, coalesce(confidence, 0), first_start IS NOT NULL, mention, doc
)))
FROM members JOIN (SELECT entity, facet, count(*) AS size FROM members GROUP BY ALL) USING (entity, facet)
GROUP BY entity;
