-- One row: the share of a crawl's words that are in `common_words`.
SELECT coalesce(sum(count) FILTER (cell IN (FROM common_words)) / sum(count), 0) AS share
FROM statistics
WHERE view = 'words';
