-- The one row counts the lines, and those without a basket or an item.
SELECT
    coalesce(sum(lines), 0) AS lines,
    coalesce(sum(without_basket), 0) AS no_basket,
    coalesce(sum(lines - without_basket) FILTER (id IS NULL), 0) AS no_item,
    count(id) AS codes,
    min(code) FILTER (contains(code, chr(31))) AS with_separator
FROM {{ work("codes") }}
