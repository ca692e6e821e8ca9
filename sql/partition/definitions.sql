-- One row for each long name that some page gives an acronym: the one that most documents give.
SELECT standard_key, name_expansion, name_acronym
FROM stored_mentions
WHERE name_expansion != 0 AND name_family = name_expansion
GROUP BY standard_key, name_expansion, name_acronym
QUALIFY row_number() OVER (
    PARTITION BY standard_key ORDER BY count(DISTINCT doc_id) DESC, name_acronym, name_expansion
) = 1
ORDER BY standard_key;
