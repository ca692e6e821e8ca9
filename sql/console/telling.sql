-- One row for each entity or facet, with the names that are often on its pages and seldom elsewhere.
WITH counted AS (
    SELECT grp, name_key, count(DISTINCT doc) AS pages
    FROM sampled JOIN company USING (doc) ANTI JOIN members USING (name_key)
    GROUP BY ALL
)
SELECT grp, list(
    {'name': name, 'share': round(pages / size, 3)}
    ORDER BY pages * ln(1 + getvariable('documents') / mentions) DESC, name
)[:getvariable('most')] AS features
FROM counted
JOIN known USING (name_key)
JOIN (SELECT grp, count(*) AS size FROM sampled GROUP BY grp) USING (grp)
GROUP BY grp;
