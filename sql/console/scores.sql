-- One row for each release and gold that it was scored on.
FROM scores WHERE scope = 'covered' AND names > 0 ORDER BY gold, release;
