-- One row for each page of the dumps that is no redirect.
SELECT DISTINCT doc_id FROM wiki_pages SEMI JOIN pages USING (version) WHERE kind != 'redirect';
