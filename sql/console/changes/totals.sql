-- One row: how many mentions and entities differ between two releases. `differences` has a row for
-- each such mention.
CREATE TABLE differences AS
SELECT mention, older.entity AS was, newer.entity AS now
FROM older FULL JOIN newer USING (mention)
WHERE was IS DISTINCT FROM now;

SELECT
    count(*) FILTER (was IS NULL) AS new_mentions,
    count(*) FILTER (now IS NULL) AS removed_mentions,
    count(*) FILTER (was != now) AS moved_mentions,
    (SELECT count(DISTINCT now) FROM differences ANTI JOIN older ON entity = now) AS new_entities,
    (SELECT count(DISTINCT was) FROM differences ANTI JOIN newer ON entity = was) AS retired_entities
FROM differences;
