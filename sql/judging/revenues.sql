{% from "mining/_holders.sql" import holders %}
-- A row is the itemset of an examined rule, with the net value of its items in the baskets that hold them all.
WITH examined AS {{ d.materialized }} (
    SELECT itemset AS key, {{ d.sort_down("items") }} AS items
    FROM (
        SELECT itemset, {{ d.any_value }}(items) AS items
        FROM {{ verdicts }}
{% if most_baskets %}
        WHERE verdict NOT IN ('unproven', 'basket size') OR (SELECT sum(count) FROM {{ verdicts }}) <= {{ most_baskets }}
{% endif %}
        GROUP BY itemset
    ) AS examined
),
entry AS {{ d.materialized }} (
    SELECT * FROM {{ net_values }} WHERE item IN (SELECT {{ d.unnest }}(items) FROM examined)
),
held AS {% if baskets.codes.ancestors %}{{ d.materialized }} {% endif %}(
{% for shortest, longest in size_ranges %}
    SELECT
        key, e1.basket,
        CASE WHEN coalesce({% for p in range(1, longest + 1) %}e{{ p }}.value{% if not loop.last %}, {% endif %}{% endfor %}) IS NOT NULL
            THEN {% for p in range(1, longest + 1) %}coalesce(e{{ p }}.value, 0){% if not loop.last %} + {% endif %}{% endfor +%}
        END AS value
    FROM {{ holders("examined", "entry", shortest, longest) }}
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
){% if baskets.codes.ancestors %},
-- A product in several categories of the itemset was added for each of them.
repeated AS (
    SELECT key, product.item, count(*) - 1 AS times
    FROM (SELECT key, {{ d.unnest }}(items) AS ancestor FROM examined) AS member
    JOIN {{ baskets.codes.ancestors }} AS product USING (ancestor)
    WHERE product.item IN (SELECT id FROM {{ baskets.items }} WHERE kind = 'product')
    GROUP BY key, product.item
    HAVING count(*) > 1
),
excess AS (
    SELECT key, sum(times * net.value) AS value
    FROM {{ net_values }} AS net
    JOIN repeated USING (item)
    JOIN (SELECT key, basket FROM held WHERE key IN (SELECT key FROM repeated)) AS overlapping USING (key, basket)
    GROUP BY key
)
SELECT key AS itemset, total.value - coalesce(excess.value, 0) AS revenue
FROM (SELECT key, sum(value) AS value FROM held GROUP BY key) AS total
LEFT JOIN excess USING (key)
{% else +%}
SELECT key AS itemset, sum(value) AS revenue FROM held GROUP BY key
{% endif %}
