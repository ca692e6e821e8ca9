-- One row for each reject on one page of the list.
SELECT file, position, reason, detail
FROM rejects
WHERE getvariable('reason') IN ('', reason)
ORDER BY file, length(position), position
LIMIT getvariable('most') OFFSET getvariable('skipped');
