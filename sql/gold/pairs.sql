-- One row for each page and name, under the closest of its ties to the name's seeds.
WITH pairs AS (
    SELECT
        row, name_key, bool_or(direction = 'text') AS is_link_text,
        CASE
            WHEN bool_or(direction = 'seed') THEN 'seed'
            WHEN bool_or(direction = 'in') THEN 'in'
            ELSE 'out'
        END AS direction
    FROM candidates
    GROUP BY row, name_key
    HAVING bool_or(direction != 'text')
)
SELECT * FROM pairs
JOIN (SELECT DISTINCT name_key, name FROM seeds SEMI JOIN pairs USING (name_key)) USING (name_key);
