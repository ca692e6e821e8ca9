-- One row of `candidates` for each tie of a page in this batch.
CREATE TABLE candidates AS
SELECT row, name_key, seed, direction
FROM neighbours JOIN batch_pages USING (version)
WHERE batch = getvariable('batch');
