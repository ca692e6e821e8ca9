-- One line for each row of `exported`.
COPY exported TO ? (FORMAT json);
