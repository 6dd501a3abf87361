{% from "db/rows.sql" import in_share %}
{% from "mining/_holders.sql" import entry_key %}
{% from "judging/per_customer/chances.sql" import chance, join_factors, join_promotions, on_promotion %}
{# What customers buy in all their baskets, with or without a left side. #}

{% macro cell_columns(shoppers) -%}
stratum{% for _ in shoppers.controls %}, c{{ loop.index }}{% endfor %}{% if shoppers.promotions %}, occasion{% endif %}
{%- endmacro %}

{% macro visits(shoppers, holders, comparisons) %}
-- A row is a basket of a shorter form, with its buyer and its cell.
SELECT base, buyer_id, {{ cell_columns(shoppers) }}, draw
FROM (
    SELECT -1 - group_id AS base, buyer_id, cell, draw FROM {{ shoppers.baskets }} WHERE comes_back
    UNION ALL
    SELECT key, buyer_id, cell, NULL FROM {{ holders }} WHERE key IN (SELECT base FROM {{ comparisons }})
) AS held
JOIN {{ shoppers.cells }} AS cell USING (cell)
{% endmacro %}

{% macro wanted(visits, buyers, comparisons, holders) %}
-- A row is a model and a customer who has baskets beyond those with some left side, with how often they bought the
-- right side in all their baskets of the shorter form.
SELECT model, base, buyer_id, visits, coalesce(bought, 0) AS bought
FROM (
    SELECT DISTINCT model, base, whole, buyer_id, visits
    FROM {{ buyers }} AS buyer
    JOIN {{ comparisons }} AS compared USING (lhs)
    JOIN (SELECT base, buyer_id, count(*) AS visits FROM {{ visits }} GROUP BY base, buyer_id) AS counted USING (base, buyer_id)
    WHERE visits > baskets
) AS wanted
LEFT JOIN (
    SELECT key AS whole, buyer_id, count(*) AS bought FROM {{ holders }} WHERE key IN (SELECT whole FROM {{ comparisons }}) GROUP BY key, buyer_id
) AS purchases USING (whole, buyer_id)
-- In this order, a customer's baskets stay in the cache.
ORDER BY buyer_id
{% endmacro %}

{% macro terms(wanted) %}
-- The one row counts the chances that a sum over every basket takes.
SELECT CAST(coalesce(sum(visits), 0) AS BIGINT) FROM {{ wanted }}
{% endmacro %}

{% macro thinned(visits, shoppers, enough) %}
-- A row stands for `weight` baskets of one customer in one size stratum. A customer keeps about {{ enough }}, evenly
-- spread over their stores and weeks, and at least one of each size.
WITH placed AS (
    SELECT
        *, count(*) OVER (PARTITION BY buyer_id, stratum) AS of_size,
        row_number() OVER (PARTITION BY buyer_id, stratum ORDER BY {{ cell_columns(shoppers) }}) - 1 AS place
    FROM {{ visits }} AS visit
    WHERE base < 0
),
stepped AS (
    SELECT
        *, least(of_size, (of_size * {{ enough }} + visits - 1) {{ d.div }} visits) AS kept,
        CAST(floor(draw * 1000003 + 0.5) AS BIGINT) + stratum * 7919 AS shift
    FROM placed
    JOIN (SELECT buyer_id, count(*) AS visits FROM {{ visits }} WHERE base < 0 GROUP BY buyer_id) AS counted USING (buyer_id)
)
SELECT base, buyer_id, {{ cell_columns(shoppers) }}, {{ d.ratio("of_size", "kept") }} AS weight
FROM stepped
WHERE (place + shift) * kept % of_size < kept
{% endmacro %}

{% macro over_baskets(wanted, visits, chances, weight, condition, share) -%}
SELECT
    wanted.model, wanted.buyer_id, bought,
    sum({{ weight | sql }} * least(1, {{ chance(chances) }} * {{ on_promotion(chances) }})) AS all_chances
FROM (SELECT * FROM {{ wanted }} WHERE {{ condition | sql }}{{ in_share(share, "model") }}) AS wanted
JOIN {{ visits }} AS cell ON {{ entry_key("cell.base", "cell.buyer_id") }} = {{ entry_key("wanted.base", "wanted.buyer_id") }}
{{ join_factors(chances, "wanted.model") }}
{{ join_promotions(chances, "wanted.model") }}
GROUP BY wanted.model, wanted.buyer_id, bought
{%- endmacro %}

{% macro summed(wanted, visits, thinned, chances, share) %}
-- A row is a model and a customer, with the right side's summed chance in all their baskets of the shorter form.
{% if thinned %}
{{ over_baskets(wanted, visits, chances, "1", "(bought > 0 OR base >= 0)", share) }}
UNION ALL
{{ over_baskets(wanted, thinned, chances, "weight", "bought = 0 AND base < 0", share) }}
{% else %}
{{ over_baskets(wanted, visits, chances, "1", "TRUE", share) }}
{% endif %}
{% endmacro %}
