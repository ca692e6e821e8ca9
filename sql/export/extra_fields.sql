-- One row for each of the documents' other fields, with the narrowest type that holds its values.
WITH fields AS (
    SELECT key, list(DISTINCT type) FILTER (type != 'NULL') AS types, count(*) AS uses
    FROM documents, json_each(extra)
    WHERE extra IS NOT NULL
    GROUP BY key
)
SELECT
    key,
    CASE
        WHEN list_has_all(['VARCHAR'], types) THEN 'VARCHAR'
        WHEN types = ['BOOLEAN'] THEN 'BOOLEAN'
        WHEN types = ['UBIGINT'] THEN 'UBIGINT'
        WHEN types = ['DOUBLE'] THEN 'DOUBLE'
        ELSE 'JSON'
    END AS type
FROM fields
ORDER BY uses DESC, key;
