-- One row for each page that gives features their words.
SELECT DISTINCT ON (page) text, title, site FROM stored_documents SEMI JOIN worded USING (page) ORDER BY page;
