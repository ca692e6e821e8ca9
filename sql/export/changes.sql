-- One row for each row that is new or different, and one, with only its key, for each that is gone.
CREATE VIEW changes AS
SELECT 'upsert' AS op, * FROM (FROM newer EXCEPT FROM older)
UNION ALL BY NAME
SELECT 'delete' AS op, * FROM (FROM older_keys EXCEPT FROM newer_keys);
