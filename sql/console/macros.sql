-- No rows: how the console's links name a mention and a facet.
CREATE MACRO mention_id_of(name_key, mention) AS printf('m%016x%016x', name_key, mention);
CREATE MACRO facet_id_of(facet) AS printf('f%016x', facet);
