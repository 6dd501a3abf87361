-- A row is an item of a run, commonest first: the order in which recommendations break ties.
SELECT item AS code, coalesce(label, item) AS label, kind, count, excluded, kind = 'product' AND NOT excluded AS offered
FROM (
{{ items }}
) AS item
ORDER BY count DESC, item
