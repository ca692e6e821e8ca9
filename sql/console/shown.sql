-- One row for each of a few mentions, in the order given, with ids in place of keys.
SELECT
    mention_id_of(name_key, mention) AS mention_id, entity_id_of(entity) AS entity_id,
    facet_id_of(facet) AS facet_id, name, type, sense, round(confidence::DOUBLE, 3) AS confidence,
    first_start, first_end
FROM members;
