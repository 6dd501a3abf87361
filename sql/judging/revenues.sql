{% from "judging/_holders.sql" import holders %}
-- A row is the itemset of an examined rule, with the net value of its items in the baskets that hold them all.
WITH examined AS {{ d.materialized }} (
    SELECT itemset AS key, {{ d.sort_down("items") }} AS items
    FROM (SELECT itemset, {{ d.any_value }}(items) AS items FROM {{ verdicts }} GROUP BY itemset) AS examined
),
entry AS {{ d.materialized }} (
    SELECT * FROM {{ net_values }} WHERE item IN (SELECT {{ d.unnest }}(items) FROM examined)
),
held AS (
{% for shortest, longest in size_ranges %}
    SELECT
        key,
        CASE WHEN coalesce({% for p in range(1, longest + 1) %}e{{ p }}.value{% if not loop.last %}, {% endif %}{% endfor %}) IS NOT NULL
            THEN {% for p in range(1, longest + 1) %}coalesce(e{{ p }}.value, 0){% if not loop.last %} + {% endif %}{% endfor +%}
        END AS value
    FROM {{ holders("examined", "entry", longest, shortest) }}
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
)
SELECT key AS itemset, sum(value) AS revenue FROM held GROUP BY key
