-- One row: how much there is to do.
SELECT
    (SELECT count(*) FROM placement) AS live,
    (SELECT coalesce(sum(fresh), 0)::BIGINT FROM blocks) AS to_cluster,
    (SELECT count(*) FROM blocks WHERE stored OR parts > 1) AS to_recluster,
    (SELECT count(*) FROM not_names) AS not_names;
