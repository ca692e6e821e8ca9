-- One row for each name that could be the one asked for; the caller folds them to be sure.
SELECT name_key, min(name) AS name
FROM stored_mentions
WHERE lower(name) IN (getvariable('folded'), lower(getvariable('name')))
    OR strlen(name) != length(name) AND strip_accents(lower(name)) = strip_accents(getvariable('folded'))
GROUP BY name_key;
