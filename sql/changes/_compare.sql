{% from "views/_rules.sql" import rule_id %}
{#
The comparisons behind the views rule_changes and segment_moves, and behind basket diff.

`compared` selects the pairs of runs (name, run_id, earlier_run_id, ...), and `table` gives a table's name.
#}

{# A row is a published run of one kind, with the run before it. `runs` is a condition on run_id. #}
{% macro pairs(kind, table, runs, earlier=none) -%}
SELECT
    later.name,
    later.run_id,
    earlier.run_id AS earlier_run_id,
    CAST(later.summary ->> 'baskets' AS BIGINT) AS baskets,
    CAST(earlier.summary ->> 'rules' AS BIGINT) AS earlier_rules
FROM (
    SELECT run_id, name, summary, lag(run_id) OVER (PARTITION BY {{ d.exact_text("name") }} ORDER BY run_id ASC) AS run_before
    FROM {{ table("stored_runs") }}
    WHERE kind = {{ kind }} AND status = 'published'
) AS later
JOIN {{ table("stored_runs") }} AS earlier ON earlier.run_id = {{ earlier or ("later.run_before" | sql) }}
WHERE {{ runs | sql }}
{%- endmacro %}

{# How many standard errors the share x2 / n2 lies above x1 / n1, on Anscombe's scale, which suits small counts. #}
{% macro z(x1, n1, x2, n2) -%}
(asin(sqrt((CAST({{ x2 | sql }} AS DOUBLE PRECISION) + 0.375) / ({{ n2 | sql }} + 0.75))) - asin(sqrt((CAST({{ x1 | sql }} AS DOUBLE PRECISION) + 0.375) / ({{ n1 | sql }} + 0.75))))
            / sqrt({{ d.ratio(1, "4 * %s + 2" % n1) }} + {{ d.ratio(1, "4 * %s + 2" % n2) }})
{%- endmacro %}

{% macro rule_changes(compared, table) -%}
WITH compared AS (
{{ compared }}
),
earlier AS (
    SELECT compared.run_id, lhs, rhs, lhs_labels, rhs_labels, count, lhs_count, rhs_count, rule.baskets
    FROM {{ table("stored_rules") }} AS rule
    JOIN compared ON compared.earlier_run_id = rule.run_id
),
later AS (
    SELECT
        run_id, {{ d.exact_text("lhs") }} AS lhs, {{ d.exact_text("rhs") }} AS rhs,
        lhs_labels, rhs_labels, count, lhs_count, rhs_count
    FROM {{ table("stored_rules") }}
    WHERE run_id IN (SELECT run_id FROM compared)
),
matched AS (
    SELECT
        run_id, lhs, rhs,
        CASE WHEN later.count IS NULL THEN earlier.lhs_labels ELSE later.lhs_labels END AS lhs_labels,
        CASE WHEN later.count IS NULL THEN earlier.rhs_labels ELSE later.rhs_labels END AS rhs_labels,
        later.count IS NULL AS gone,
        CASE WHEN later.count IS NULL THEN
            array_to_string({{ d.sort_text(d.split("lhs || chr(31) || rhs, chr(31)")) }}, chr(31))
        END AS gone_items,
        later.count, later.lhs_count, later.rhs_count,
        earlier.count AS earlier_count, earlier.lhs_count AS earlier_lhs_count,
        earlier.rhs_count AS earlier_rhs_count, earlier.baskets AS earlier_baskets
    FROM earlier
    FULL JOIN later USING (run_id, lhs, rhs)
),
known AS (
    SELECT run_id, items, count FROM {{ table("stored_itemsets") }} WHERE run_id IN (SELECT run_id FROM compared)
    UNION ALL
    SELECT run_id, items, count FROM {{ table("stored_recounts") }} WHERE run_id IN (SELECT run_id FROM compared)
),
counted AS (
    SELECT
        compared.*, lhs, rhs, lhs_labels, rhs_labels, gone,
        earlier_count, earlier_lhs_count, earlier_rhs_count, earlier_baskets,
        coalesce(matched.count, whole.count) AS count,
        coalesce(matched.lhs_count, left_side.count) AS lhs_count,
        coalesce(matched.rhs_count, right_side.count) AS rhs_count
    FROM matched
    JOIN compared USING (run_id)
    LEFT JOIN known AS whole ON whole.run_id = matched.run_id AND {{ d.exact_text("whole.items") }} = gone_items
    LEFT JOIN known AS left_side ON left_side.run_id = matched.run_id
        AND {{ d.exact_text("left_side.items") }} = CASE WHEN gone THEN lhs END
    LEFT JOIN known AS right_side ON right_side.run_id = matched.run_id
        AND {{ d.exact_text("right_side.items") }} = CASE WHEN gone THEN rhs END
),
measured AS (
    SELECT
        *,
        -- Past this many standard errors, the chance that noise alone marks any of the rules is about 5 % at most.
        sqrt(2 * ln(20 * greatest(earlier_rules, 1))) AS noise,
        {{ d.ratio("earlier_count", "earlier_baskets") }} AS earlier_support,
        {{ d.ratio("count", "nullif(baskets, 0)") }} AS support,
        {{ d.ratio("earlier_count", "earlier_lhs_count") }} AS earlier_confidence,
        {{ d.ratio("count", "nullif(lhs_count, 0)") }} AS confidence,
        {{ z("earlier_count", "earlier_baskets", "count", "baskets") }} AS support_z,
        {{ z("earlier_count", "earlier_lhs_count", "count", "lhs_count") }} AS confidence_z
    FROM counted
)
SELECT
    name,
    run_id,
    earlier_run_id,
    {{ d.uncollated(rule_id("measured.lhs", "measured.rhs")) }} AS rule_id,
    {{ d.split }}(measured.lhs, chr(31)) AS lhs,
    {{ d.split }}(measured.rhs, chr(31)) AS rhs,
    {{ d.split }}(coalesce(measured.lhs_labels, measured.lhs), chr(31)) AS lhs_labels,
    {{ d.split }}(coalesce(measured.rhs_labels, measured.rhs), chr(31)) AS rhs_labels,
    CASE
        WHEN earlier_count IS NULL THEN 'new'
        WHEN gone THEN 'gone'
        WHEN confidence_z > 0 THEN 'stronger'
        ELSE 'weaker'
    END AS change,
    CASE
        WHEN NOT gone OR count IS NULL THEN NULL
        WHEN count = 0
{% for measure in ("support" | sql, "confidence" | sql) %}
            OR ({{ measure }} < earlier_{{ measure }} * 2 / 3 AND {{ measure }}_z <= -noise)
            OR ({{ measure }} < earlier_{{ measure }} / 4 AND {{ measure }}_z <= -3)
{% endfor %}
            THEN 'collapsed'
        ELSE 'slipped'
    END AS cause,
    earlier_count,
    count,
    earlier_support,
    support,
    earlier_confidence,
    confidence,
    earlier_confidence * earlier_baskets / earlier_rhs_count AS earlier_lift,
    confidence * baskets / nullif(rhs_count, 0) AS lift,
    support_z,
    confidence_z
FROM measured
WHERE earlier_count IS NULL OR gone OR abs(confidence_z) >= noise
{%- endmacro %}
