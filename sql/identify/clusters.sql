-- One row for each cluster that is new or has changed entity.
SELECT DISTINCT getvariable('release') AS release, cluster, entity
FROM resolved ANTI JOIN standing USING (cluster, entity);
