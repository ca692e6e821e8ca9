-- One row for each source and direction: how many pairs of a page and a name each filter kept.
SELECT source, direction, count_if(one_seed)::BIGINT AS one_seed, count_if(kept)::BIGINT AS kept
FROM judged GROUP BY ALL;
