-- One row for each reason for which each crawl had records rejected.
SELECT crawl, reason, count(*) AS rejects FROM rejects GROUP BY ALL ORDER BY rejects DESC, reason, crawl;
