-- One row for each mention of an entity, or of one of its facets, in each crawl.
SELECT * EXCLUDE (crawl, doc_id, site)
FROM members
WHERE getvariable('facet') = '' OR facet_id_of(facet) = getvariable('facet')
ORDER BY if(getvariable('surest'), -confidence, confidence) NULLS LAST, mention, doc DESC;
