-- One row of `scores` for each release, gold and scope. A later gold job's scoring replaces a release's own.
CREATE VIEW scores AS
SELECT * FROM stored_scores QUALIFY scored = max(scored) OVER (PARTITION BY release, gold);
