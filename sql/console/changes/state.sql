-- One row for each mention of a release.
SELECT mention, entity FROM entity_of WHERE getvariable('published');
