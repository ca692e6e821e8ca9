-- One row if a doc_id would break a line of TSV. Names and titles never do.
SELECT doc_id FROM gold WHERE regexp_matches(doc_id, '[\t\r\n]') LIMIT 1;
