{% from "db/_encoding.sql" import decoded, encoded, joined %}
{% from "mining/_itemsets.sql" import all_levels %}
-- A row is a rule that the same rule for a category explains: the item has its usual share of the category's count.
WITH rule AS {{ d.materialized }} (
    SELECT lhs.codes AS lhs, rhs.codes AS rhs, rule.count
    FROM {{ rules }} AS rule
    JOIN ({{ all_levels(frequent, "id, codes", longest=frequent.longest - 1) }}) AS lhs ON lhs.id = rule.lhs
    JOIN ({{ all_levels(frequent, "id, codes", longest=frequent.longest - 1) }}) AS rhs ON rhs.id = rule.rhs
),
step_up AS (
    SELECT narrow.code AS item, wide.code AS category, {{ d.ratio("narrow.count", "wide.count") }} AS share
    FROM {{ frequent.baskets.codes.ancestors }}
    JOIN {{ frequent.baskets.items }} AS narrow ON narrow.id = item
    JOIN {{ frequent.baskets.items }} AS wide ON wide.id = ancestor
),
widened AS (
    SELECT
        lhs, rhs, count, share, category,
{% for side in ("lhs" | sql, "rhs" | sql) %}
        {{ encoded(d.sort(d.replaced(decoded(side), "item", "category"))) }} AS wider_{{ side }}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM (SELECT *, {{ d.unnest }}({{ decoded(joined("lhs", "rhs")) }}) AS item FROM rule) AS member
    JOIN step_up USING (item)
),
compared AS (
    SELECT widened.*, wider.count * share AS expected_count
    FROM widened
    JOIN rule AS wider ON wider.lhs = wider_lhs AND wider.rhs = wider_rhs
)
SELECT lhs, rhs, wider_lhs, wider_rhs, category, expected_count
FROM (
    SELECT *, row_number() OVER (PARTITION BY lhs, rhs ORDER BY share DESC, category) AS choice
    FROM compared
    -- Within a tenth of the expected count, or within two standard deviations of drawing the item's share by chance.
    WHERE abs(count - expected_count) <= greatest(0.1 * expected_count, 2 * sqrt(expected_count * (1 - share)))
) AS explained
WHERE choice = 1
