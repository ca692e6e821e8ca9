-- One row for each row of `exported`.
COPY exported TO ? (FORMAT parquet, COMPRESSION zstd);
