-- One row for each live mention of a touched block, for the gate.
SELECT mention, cluster, entity FROM resolved;
