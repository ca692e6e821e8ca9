-- One row for each live mention that a correction names, with the sizes of its groupings.
SELECT
    mention, xor(spelling, original) AS copies, facet, node, grp,
    count(*) OVER (PARTITION BY node) AS node_size,
    count(*) OVER (PARTITION BY node, facet) AS facet_size
FROM grouped
WHERE grp IN (SELECT grp FROM grouped SEMI JOIN anchors USING (mention))
QUALIFY mention IN (SELECT mention FROM anchors);
