-- One row of `candidates` for each tie of a document in this file.
CREATE TABLE candidates AS
WITH ways AS (
    SELECT * FROM edges
    UNION ALL
    SELECT row, 'out to a title', key FROM edges WHERE direction = 'seed'
)
SELECT DISTINCT row, name_key, seed, split_part(direction, ' ', 1) AS direction
FROM ways JOIN approaches USING (direction, key) JOIN seeds USING (seed);
