-- One row for each mention, in order of document.
SELECT doc, name_key FROM shelved ORDER BY doc;
