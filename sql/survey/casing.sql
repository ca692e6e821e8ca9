-- One row for each of the crawl's commonest words: how often it is in lower case, or capitalised.
SELECT * FROM (
    SELECT word, sum(lower)::BIGINT AS lower, sum(capital)::BIGINT AS capital
    FROM word_cases
    GROUP BY word
    ORDER BY sum(lower) + sum(capital) DESC, word
    LIMIT getvariable('words')
)
ORDER BY word;
