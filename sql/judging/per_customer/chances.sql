{% from "mining/_holders.sql" import entry_key %}
{#
A model gives each basket of the itemset `base` a chance of holding the larger itemset `whole`: the rate in the basket's
size stratum, times an index for its value of each control. `skipped` has a bit for each control that it does without.
#}

{# One dense number for a model and a value, which DuckDB looks up in an array. #}
{% macro slot(model, value, width) %}CAST({{ model | sql }} AS BIGINT) * {{ width }} + {{ value | sql }}{% endmacro %}

{# Joins a model's factors to the row `cell`. Where the rate is 0, there is no row. #}
{% macro join_factors(chances, model) -%}
JOIN {{ chances.rates }} AS rate ON rate.slot = {{ slot(model, "cell.stratum", chances.widths[0]) }}
{% for table in chances.indexes %}
    JOIN {{ table }} AS index_{{ loop.index }} ON index_{{ loop.index }}.slot = {{ slot(model, "cell.c%d" % loop.index, chances.widths[loop.index]) }}
{% endfor %}
{%- endmacro %}

{#
An index scales the rate. That falls short for an item that is in nearly every basket of its season, where the rate of
large baskets cannot rise further. Scaling the odds is right there, and the higher of the two is the cautious choice.
#}
{% macro chance(chances) -%}
{% set factor %}1{% for _ in chances.indexes %} * index_{{ loop.index }}.factor{% endfor %}{% endset %}
{% set odds %}1{% for _ in chances.indexes %} * index_{{ loop.index }}.odds{% endfor %}{% endset %}
least(1, rate * greatest({{ factor }}, {{ odds }} / (1 - rate + rate * {{ odds }})))
{%- endmacro %}

{# Joins what the row `cell` needs for `on_promotion`. #}
{% macro join_promotions(chances, model) -%}
{% if chances.promotions %}
JOIN {{ chances.promotions.index }} AS promotion ON promotion.model = {{ model | sql }}
    LEFT JOIN {{ chances.promotions.sides }} AS promoted
        ON {{ entry_key("promoted.side", "promoted.occasion") }} = {{ entry_key("promotion.rhs", "cell.occasion") }}
{% endif %}
{%- endmacro %}

{# The factor for the right side's own promotion. Nothing is known of a basket without an occasion. #}
{% macro on_promotion(chances) -%}
{% if chances.promotions %}CASE WHEN cell.occasion = 0 THEN 1 WHEN promoted.side IS NULL THEN plain_factor ELSE promoted_factor END{% else %}1{% endif %}
{%- endmacro %}

{% macro cell_counts(holders, shoppers, models) %}
-- A row counts the baskets of one cell that hold an itemset of some model. Those of an empty itemset are its group's.
WITH counted AS (
    SELECT key, cell, count(*) AS count
    FROM {{ holders }}
    WHERE key IN (SELECT base FROM {{ models }} UNION ALL SELECT whole FROM {{ models }})
    GROUP BY key, cell
    UNION ALL
    SELECT -1 - group_id, cell, count FROM {{ shoppers.cells }}
)
SELECT key, stratum{% for k in range(1, shoppers.controls | length + 1) %}, c{{ k }}{% endfor %}{% if shoppers.promotions %}, occasion{% endif %}, {{ d.as_double("counted.count") }} AS count
FROM counted
JOIN {{ shoppers.cells }} AS cell USING (cell)
{% endmacro %}

{% macro rates(models, cell_counts, width) %}
-- A row is a model's rate in one size stratum.
WITH by_stratum AS {{ d.materialized }} (SELECT key, stratum, sum(count) AS count FROM {{ cell_counts }} GROUP BY key, stratum)
SELECT model, base, whole.stratum, {{ slot("model", "whole.stratum", width) }} AS slot, whole.count / base.count AS rate
FROM by_stratum AS whole
JOIN {{ models }} AS model ON model.whole = whole.key
JOIN by_stratum AS base ON base.key = model.base AND base.stratum = whole.stratum
{% endmacro %}

{% macro next_index(models, cell_counts, chances) %}
{% set k = chances.indexes | length + 1 %}
-- A row is a model's index for one value of control {{ k }}: what was bought over what the earlier factors expect.
-- Each earlier factor is averaged over that value's baskets on its own, so the work grows with the sum of their values.
-- Adding 1 to both sides keeps an index near 1 where there is little to go by.
WITH cell AS {{ d.materialized }} (SELECT * FROM {{ cell_counts }} WHERE key IN (SELECT base FROM {{ models }})),
by_size AS (
    SELECT model, value, sum(count * rate) AS expected, sum(count) AS baskets
    FROM {{ chances.rates }} AS rate
    JOIN (SELECT key AS base, stratum, c{{ k }} AS value, sum(count) AS count FROM cell GROUP BY 1, 2, 3) AS margin USING (base, stratum)
    GROUP BY model, value
),
{% for table in chances.indexes %}
earlier_{{ loop.index }} AS (
    SELECT model, margin.value, sum(count * factor) / sum(count) AS factor
    FROM {{ table }} AS earlier
    JOIN (SELECT key, c{{ loop.index }} AS earlier_value, c{{ k }} AS value, sum(count) AS count FROM cell GROUP BY 1, 2, 3) AS margin
        ON margin.key = earlier.base AND earlier_value = earlier.value
    GROUP BY model, margin.value
),
{% endfor %}
expected AS (
    SELECT model, value, baskets, expected{% for _ in chances.indexes %} * earlier_{{ loop.index }}.factor{% endfor %} AS expected
    FROM by_size
{% for _ in chances.indexes %}
    JOIN earlier_{{ loop.index }} USING (model, value)
{% endfor %}
),
observed AS (SELECT key, c{{ k }} AS value, sum(count) AS observed FROM {{ cell_counts }} GROUP BY key, c{{ k }})
SELECT
    model, base, value, {{ slot("model", "value", chances.widths[k]) }} AS slot,
    CASE WHEN applies THEN (bought + 1) / (expected + 1) ELSE 1 END AS factor,
    CASE WHEN applies THEN (bought + 1) / (expected + 1) * (greatest(baskets - expected, 0) + 1) / (baskets - bought + 1) ELSE 1 END AS odds
FROM (
    SELECT expected.*, base, coalesce(observed, 0) AS bought, (skipped & {{ 2 ** (k - 1) }}) = 0 AS applies
    FROM expected
    JOIN {{ models }} AS model ON model.model = expected.model
    LEFT JOIN observed ON observed.key = model.whole AND observed.value = expected.value
) AS compared
{% endmacro %}
