-- One row for each mention of a gold name that has an entity.
-- Stored first, and joined to their documents outside, so that one step at a time needs memory.
CREATE TABLE assigned AS SELECT mention, entity, cut FROM entity_of;

SELECT * FROM assigned
SEMI JOIN (SELECT mention FROM stored_mentions SEMI JOIN gold_names USING (name_key)) USING (mention);
