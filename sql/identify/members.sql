-- One row for each mention that is new or has moved, and one without a cluster for each that is gone.
SELECT getvariable('release') AS release, *
FROM (
    SELECT block, mention, cluster, facet, confidence, cut, spelling, page
    FROM resolved ANTI JOIN standing USING (mention, page, cluster)
    UNION ALL BY NAME
    SELECT block, mention FROM standing ANTI JOIN grouped USING (mention)
)
ORDER BY block;
