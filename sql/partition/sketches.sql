-- One row for each page, as sketched in the last crawl that has it.
CREATE TABLE sketches AS
SELECT * EXCLUDE (crawl, doc_id, date)
FROM pages
QUALIFY row_number() OVER (PARTITION BY page ORDER BY crawl DESC) = 1;
