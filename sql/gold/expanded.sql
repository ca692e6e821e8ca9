-- One row for each direction: the pairs of a page and a name, and those where it is mentioned.
SELECT direction, count(*) AS neighbours, count(*) FILTER (mentioned) AS mentioning
FROM pairs GROUP BY direction;
