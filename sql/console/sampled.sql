-- One row for each of some pages of each entity or facet, chosen by hash.
SELECT grp, unnest(list_distinct(docs)) AS doc
FROM (
    SELECT
        if(getvariable('of_facets'), facet, entity) AS grp,
        arg_min(doc, mention, getvariable('pages')) AS docs
    FROM members
    GROUP BY grp
);
