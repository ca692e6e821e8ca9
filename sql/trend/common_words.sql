-- One row of `common_words` for each of the words that are on the most pages of some crawls.
CREATE TABLE common_words AS
SELECT cell FROM statistics WHERE view = 'words' GROUP BY cell ORDER BY sum(count) DESC, cell LIMIT 500;
