-- No rows: what every connection starts with.
SET GLOBAL TimeZone = 'UTC';
SET enable_progress_bar = false;

-- An entity is a 64-bit key inside the lake, and "e" with 16 hexadecimal digits outside it.
CREATE MACRO entity_id_of(key) AS printf('e%016x', key);
