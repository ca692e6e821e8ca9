-- One row: what the seeds came to.
SELECT
    count(DISTINCT name_key) AS "ambiguous names",
    count(*) AS seeds,
    count(*) FILTER (origin = 1) AS "seeds from titles",
    count(*) FILTER (origin = 2) AS "seeds from redirects",
    count(*) FILTER (origin = 3) AS "seeds from disambiguation pages",
    count(*) FILTER (page IS NULL) AS "seeds without a page"
FROM senses LEFT JOIN pages ON page = seed;
