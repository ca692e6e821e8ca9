-- One row for each spelling that has the same standard form as a name.
SELECT DISTINCT name
FROM stored_mentions
WHERE standard_key IN (SELECT standard_key FROM stored_mentions WHERE name_key = getvariable('name_key'));
