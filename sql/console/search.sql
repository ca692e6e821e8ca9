-- One row for each of the commonest names that have the words in them, the very name first.
-- The four longest words are tested one by one, as that is ten times as fast as a list.
SET VARIABLE words = list_transform(getvariable('words')::VARCHAR[], lambda word: strip_accents(lower(word)));

SELECT name_key, name, mentions
FROM known
WHERE name_key = getvariable('exact') OR (
    contains(plain, coalesce(getvariable('words')[1], ''))
    AND contains(plain, coalesce(getvariable('words')[2], ''))
    AND contains(plain, coalesce(getvariable('words')[3], ''))
    AND contains(plain, coalesce(getvariable('words')[4], ''))
)
ORDER BY name_key = getvariable('exact') DESC, mentions DESC, name
LIMIT getvariable('most');
