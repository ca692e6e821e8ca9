-- One line for each row of `exported`, after a header.
COPY exported TO ? (FORMAT csv, HEADER);
