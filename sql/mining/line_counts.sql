-- The one row counts the lines, and those without a basket or an item.
SELECT
    coalesce(sum(codes.lines), 0) AS lines,
    coalesce(sum(without_basket), 0) AS no_basket,
    coalesce(sum(codes.lines - without_basket) FILTER (WHERE id IS NULL), 0) AS no_item,
    count(id) AS codes,
    min(code) FILTER (WHERE {{ d.strpos }}(code, chr(31)) > 0) AS with_separator
FROM {{ work("codes") }} AS codes
