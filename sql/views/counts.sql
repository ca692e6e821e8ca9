-- One row for each thing that the stages so far have counted.
CREATE TABLE counts AS
SELECT
    unnest(getvariable('names')::VARCHAR[]) AS name,
    unnest(getvariable('numbers')::BIGINT[]) AS number;

CREATE MACRO counted(what) AS (SELECT coalesce(max(number), 0) FROM counts WHERE name = what);
