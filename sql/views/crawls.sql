-- One row for each crawl of the release.
CREATE TABLE crawls AS
SELECT unnest(from_json(getvariable('crawls'), '[{
    "crawl": "VARCHAR", "date": "TIMESTAMPTZ", "records": "BIGINT", "documents": "BIGINT",
    "repeats": "BIGINT", "skipped": "MAP(VARCHAR, BIGINT)", "rejected": "BIGINT",
    "unreadable": "BIGINT", "mentions": "BIGINT"
}]'), max_depth := 2);
