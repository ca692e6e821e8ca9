-- One row for each live mention of a touched block, for the gate.
SELECT mention, cluster, entity, confidence, cut FROM resolved;
