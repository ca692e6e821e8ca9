-- One line for each row of `exported`, after a header. Nothing is quoted.
COPY exported TO ? (FORMAT csv, HEADER, DELIMITER '\t', QUOTE '', ESCAPE '');
