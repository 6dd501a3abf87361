{% from "mining/_holders.sql" import holders %}
{% set overlap = net_values and baskets.codes.ancestors %}
{% set customers = ("count(DISTINCT customer)" if shoppers else "CAST(NULL AS BIGINT)") | sql %}
-- A row is the itemset of an examined rule, with the known customers of the baskets that hold all its items, and the
-- net value of those items there.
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
    SELECT basket, item, value, {% if shoppers %}CASE WHEN known THEN buyer_id END{% else %}CAST(NULL AS INTEGER){% endif %} AS customer
    FROM (
        SELECT *
        FROM (
{% if net_values %}
            SELECT basket, item, value FROM {{ net_values }}
{% endif %}
{% if net_values and baskets.has_attributes %}
            UNION ALL
{% endif %}
{% if not net_values or baskets.has_attributes %}
            SELECT basket, item, CAST(NULL AS DECIMAL(18, 6)) AS value
            FROM (SELECT rowid AS basket, {{ d.unnest }}(items) AS item FROM {{ baskets.table }}) AS listed
{% endif %}
{% if net_values and baskets.has_attributes %}
            WHERE item IN (SELECT id FROM {{ baskets.items }} WHERE kind = 'attribute')
{% endif %}
        ) AS every_entry
        WHERE item IN (SELECT {{ d.unnest }}(items) FROM examined)
    ) AS wanted
{% if shoppers %}
    JOIN {{ shoppers.baskets }} AS shopper USING (basket)
{% endif %}
),
held AS {% if overlap %}{{ d.materialized }} {% endif %}(
{% for shortest, longest in size_ranges %}
    SELECT
        key, e1.basket, e1.customer,
        CASE WHEN coalesce({% for p in range(1, longest + 1) %}e{{ p }}.value{% if not loop.last %}, {% endif %}{% endfor %}) IS NOT NULL
            THEN {% for p in range(1, longest + 1) %}coalesce(e{{ p }}.value, 0){% if not loop.last %} + {% endif %}{% endfor +%}
        END AS value
    FROM {{ holders("examined", "entry", shortest, longest) }}
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
){% if overlap %},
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
SELECT key AS itemset, customers, total.value - coalesce(excess.value, 0) AS revenue
FROM (SELECT key, {{ customers }} AS customers, sum(value) AS value FROM held GROUP BY key) AS total
LEFT JOIN excess USING (key)
{% else +%}
SELECT key AS itemset, {{ customers }} AS customers, sum(value) AS revenue FROM held GROUP BY key
{% endif %}
