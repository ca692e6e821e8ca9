-- One line for each row of `exported`, after a header. Nothing is quoted, so no value may hold a tab or a line break.
COPY (
    SELECT if(
        regexp_matches(COLUMNS(*), '[\t\r\n]'),
        error('A doc_id holds a tab or a line break, which TSV cannot. Write .jsonl or .parquet'),
        COLUMNS(*)
    ) AS '\0'
    FROM exported
) TO ? (FORMAT csv, HEADER, DELIMITER '\t', QUOTE '', ESCAPE '');
