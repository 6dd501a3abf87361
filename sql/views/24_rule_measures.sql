{% from "db/_encoding.sql" import decoded, joined %}
{% from "judging/_tests.sql" import reach, tail, term %}
{% from "views/_rules.sql" import added_figures, rule_columns %}
{% from "views/_runs.sql" import history_and_current %}
{% set z = "1.959963984540054" | sql %}
{% macro information(cell, row, column) -%}
{{ cell | sql }} / ln(2) * ln(greatest({{ cell | sql }}, 1) * n / greatest({{ row | sql }} * {{ column | sql }}, 1))
{%- endmacro %}
-- A row is a rule with all its measures. Its 2×2 table is a (both sides), b (left only), c (right only), d (neither).
{% call history_and_current(results, "rule_measures") %}
WITH cells AS (
    SELECT
        *,
        CAST(count AS DOUBLE PRECISION) AS a,
        CAST(lhs_count - count AS DOUBLE PRECISION) AS b,
        CAST(rhs_count - count AS DOUBLE PRECISION) AS c,
        CAST(baskets - lhs_count - rhs_count + count AS DOUBLE PRECISION) AS d,
        CAST(baskets AS DOUBLE PRECISION) AS n,
        {{ d.len }}({{ decoded(joined("lhs", "rhs")) }}) AS size,
        greatest(count, lhs_count * rhs_count {{ d.div }} baskets - reach) AS least_count
    FROM (SELECT *, {{ reach("lhs_count", "rhs_count", "baskets") }} AS reach FROM stored_rules) AS rule
),
parts AS (
    SELECT
        *,
        a * d - b * c AS excess,
        coalesce((a * d - b * c) / nullif(sqrt((a + b) * (a + c) * (b + d) * (c + d)), 0), 0) AS phi,
        {{ z }} * sqrt(a * b / (a + b) + {{ z }} * {{ z }} / 4) AS wilson_reach,
        exp({{ z }} * sqrt(greatest(0, 1 / a - (b + c) / ((a + b) * (a + c)) - 1 / n))) AS lift_reach,
        least(0, {{ term("least_count", "lhs_count", "rhs_count", "baskets") }}
            + {{ tail("least_count", "2 * reach", "lhs_count", "rhs_count", "baskets") }}) AS log_p
    FROM cells
)
SELECT
    {{ rule_columns() }},
    a / ((a + b) * (a + c)) AS confidence_ratio,
    (a + b) / n AS coverage,
    a / (a + c) AS reverse_confidence,
    a / (a + b + c) AS jaccard,
    a / sqrt((a + b) * (a + c)) AS cosine,
    (a / (a + b) + a / (a + c)) / 2 AS kulczynski,
    abs(b - c) / (a + b + c) AS imbalance_ratio,
    a / (a + greatest(b, c)) AS all_confidence,
    excess / greatest((a + b) * (b + d), 1) AS certainty,
    excess / ((a + b) * n) AS added_value,
    excess / greatest(a * (c + d), c * (a + b), 1) AS zhang,
    phi,
    CASE WHEN b * c > 0 THEN a * d / (b * c) WHEN d > 0 THEN CAST('Infinity' AS DOUBLE PRECISION) END AS odds_ratio,
    n * phi * phi AS chi_square,
    greatest(0,
        {{ information("a", "(a + b)", "(a + c)") }} + {{ information("b", "(a + b)", "(b + d)") }}
        + {{ information("c", "(c + d)", "(a + c)") }} + {{ information("d", "(c + d)", "(b + d)") }}
    ) / n AS mutual_information,
    (a + {{ z }} * {{ z }} / 2 - wilson_reach) / (a + b + {{ z }} * {{ z }}) AS confidence_low,
    least(1, (a + {{ z }} * {{ z }} / 2 + wilson_reach) / (a + b + {{ z }} * {{ z }})) AS confidence_high,
    a * n / ((a + b) * (a + c)) / lift_reach AS lift_low,
    a * n / ((a + b) * (a + c)) * lift_reach AS lift_high,
    {{ d.exp("log_p") }} AS p_value,
    {{ d.exp("least(0, log_p + log_tests[size - 1])") }} AS corrected_p_value,
    coalesce(verdict, CASE WHEN judged THEN 'unproven' END) AS verdict,
    rank,
    count / expected_count AS adjusted_lift,
    expected_count,
    size_p_value,
    evidence,
    revenue,
    CASE WHEN verdict = 'not a product' THEN NULL ELSE coalesce(examined.open_revenue, b * median_value) END AS open_revenue,
    customers,
    {{ added_figures() }}
FROM parts AS stored
LEFT JOIN (
    SELECT
        run_id, {{ d.exact_text("lhs") }} AS lhs, {{ d.exact_text("rhs") }} AS rhs,
        verdict, rank, expected_count, size_p_value, evidence, open_revenue, revenue, customers,
        {{ added_figures() }}
    FROM stored_verdicts
) AS examined USING (run_id, lhs, rhs)
LEFT JOIN (
    SELECT run_id, {{ d.exact_text("rhs") }} AS rhs, median_value FROM stored_rhs_values
) AS valued USING (run_id, rhs)
LEFT JOIN (
    SELECT run_id, {{ d.json_doubles("summary -> 'log_tests'") }} AS log_tests, (summary -> 'verdicts') IS NOT NULL AS judged
    FROM stored_runs
    {{ d.optimiser_fence() }}
) AS run USING (run_id)
{% endcall %}
