-- One row of `entity_of` for each mention. Members and clusters are deltas: the last release wins.
CREATE OR REPLACE VIEW latest_members AS
SELECT * FROM stored_members
-- A mention keeps its block until a rebuild. Naming it here lets filters on blocks reach the files.
QUALIFY release = max(release) OVER (PARTITION BY block, mention);

CREATE OR REPLACE VIEW latest_clusters AS
SELECT cluster, arg_max(entity, release) AS entity FROM stored_clusters GROUP BY cluster;

CREATE OR REPLACE VIEW entity_of AS
SELECT * FROM latest_members JOIN latest_clusters USING (cluster);
