-- One row of `grouped` for each live mention, with the group that the method put it in.
CREATE TABLE grouped AS
WITH settled AS (
    SELECT
        placement.block, placement.mention, spelling, page, original,
        -- A leader that was not clustered is alone in its block.
        xor(leader, getvariable('salt')) AS alone,
        coalesce(placement.cluster, clustered.cluster, alone) AS cluster,
        coalesce(placement.facet, clustered.facet, alone) AS facet,
        CASE
            WHEN leader IS NULL THEN placement.confidence
            WHEN clustered.cluster IS NULL THEN 1
            ELSE clustered.confidence
        END AS confidence,
        leader IS NOT NULL AS is_new,
        coalesce(placement.cut, clustered.cut, getvariable('lone_is_cut')) AS cut,
        coalesce(entity, clustered.cluster, alone) AS node
    FROM placement LEFT JOIN clustered ON clustered.mention = leader
)
SELECT
    -- A new mention that its part left alone was only decided on in re-clustering.
    settled.* EXCLUDE (alone, is_new) REPLACE (
        coalesce(CASE WHEN is_new THEN merges.confidence END, settled.confidence) AS confidence
    ),
    coalesce(merged, node) AS grp
FROM settled LEFT JOIN merges USING (block, node);
