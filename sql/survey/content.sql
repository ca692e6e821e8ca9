-- One row: a digest of the crawl's documents and their dates, whatever their order.
SELECT coalesce(bit_xor(md5_number(concat(page, ' ', epoch_us(date))) % 9223372036854775783), 0)::BIGINT
    AS content
FROM ranked
WHERE kept;
