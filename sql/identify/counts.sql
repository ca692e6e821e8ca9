-- One row: the entities of the touched blocks, before and after.
SELECT
    (SELECT count(DISTINCT entity) FROM previous) AS entities_before,
    (SELECT count(*) FROM named) AS entities_after;
