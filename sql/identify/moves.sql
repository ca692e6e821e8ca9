-- No rows: moves mentions as corrections demand. Of several moves that fit, the narrowest holds.
UPDATE grouped
SET
    grp = move.target,
    -- What leaves a cluster behind becomes a cluster of its own.
    cluster = if(move.splits, xor(cluster, move.target), cluster)
FROM (
    SELECT mention, arg_min(target, level) AS target, arg_min(splits, level) AS splits
    FROM grouped JOIN moves USING (grp)
    WHERE CASE level
        WHEN 0 THEN mention = key
        WHEN 1 THEN xor(spelling, original) = key AND grouped.node = moves.node
        WHEN 2 THEN facet = key AND grouped.node = moves.node
        WHEN 3 THEN grouped.node = moves.node
        ELSE true
    END
    GROUP BY mention
) AS move
WHERE grouped.mention = move.mention;
