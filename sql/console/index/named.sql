-- One row for each entity of each name.
SELECT DISTINCT name_key, entity FROM shelved ORDER BY name_key, entity;
