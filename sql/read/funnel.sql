-- One row: what became of a crawl's records.
CREATE TABLE funnel AS
SELECT
    getvariable('records')::BIGINT AS records,
    documents,
    getvariable('skipped')::BIGINT AS skipped,
    rejected,
    rejected / greatest(documents + rejected, 1) AS reject_rate,
    coalesce(
        getvariable('max_reject_rate')::DOUBLE,
        -- In a small crawl, a few bad lines are a large share.
        if(documents + rejected < 200, 0.5, 0.1)
    ) AS max_reject_rate
FROM (SELECT count(*) AS documents FROM records), (SELECT count(*) AS rejected FROM rejects);
