-- One row is a page and another that it is a copy of, exactly or nearly.
-- Each page is compared only with the first page of each of its buckets, so the work is linear.
WITH exact AS (
    -- A short text, such as a notice about cookies, is a copy only under the same title.
    SELECT
        page,
        words,
        min(page) OVER (PARTITION BY text_key, title_key) AS same_title,
        min(page) OVER (PARTITION BY text_key) AS any_title
    FROM sketches
    WHERE words >= 8
),
banded AS (
    SELECT page, title_key, unnest(bands) AS band
    FROM sketches
    WHERE page IN (SELECT same_title FROM exact WHERE words >= 20)
),
shared AS (
    SELECT * FROM banded WHERE band <> 0 QUALIFY count(*) OVER (PARTITION BY band) > 1
),
candidates AS (
    SELECT page, min(page) OVER (PARTITION BY band) AS other FROM shared
    UNION
    SELECT page, min(page) OVER (PARTITION BY band, title_key) AS other FROM shared
),
compared AS (
    SELECT
        candidates.page,
        candidates.other,
        a.title_key = b.title_key AS same_title,
        least(a.words, b.words) AS words,
        len(list_filter(list_zip(a.minima, b.minima), lambda bin: bin[1] = bin[2] AND bin[1] > 0))
        / len(list_filter(list_zip(a.minima, b.minima), lambda bin: bin[1] > 0 OR bin[2] > 0))
            AS similarity
    FROM candidates
    JOIN sketches AS a ON a.page = candidates.page
    JOIN sketches AS b ON b.page = candidates.other
    WHERE candidates.page <> candidates.other
)
SELECT page, if(words >= 50, any_title, same_title) AS other FROM exact WHERE page <> other
UNION
-- Pages about different things from one template differ in little but their titles.
SELECT page, other
FROM compared
WHERE (same_title AND similarity >= 0.85) OR (words >= 50 AND similarity >= 0.95)
