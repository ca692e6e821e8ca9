-- One row for each page that has a copy.
SELECT page FROM edges UNION SELECT other FROM edges ORDER BY page;
