{% from "db/_encoding.sql" import decoded, separator, united %}
{% from "views/_rules.sql" import one_shorter, rule_id %}
{% from "views/_runs.sql" import current_and_history %}
-- A row is a rule with its gain in confidence over the best rule that has the same right side and part of its left
-- side, or none. Those need not meet the run's settings, so they are counted from the itemsets.
{% call(runs) current_and_history(results, "rule_improvements") %}
WITH RECURSIVE rule AS (
    SELECT name, run_id, baskets, {{ d.exact_text("lhs") }} AS lhs, {{ d.exact_text("rhs") }} AS rhs
    FROM stored_rules
    WHERE run_id IN (SELECT run_id FROM {{ runs }})
),
form AS (
    SELECT run_id, baskets, lhs, rhs FROM rule
    UNION
    SELECT run_id, baskets, {{ d.exact_text("shorter") }}, rhs
    FROM (SELECT run_id, baskets, unnest({{ one_shorter("lhs") }}) AS shorter, rhs FROM form WHERE lhs <> '') AS shortened
),
counted AS (
    SELECT form.run_id, lhs, rhs, {{ d.ratio("whole.count", "coalesce(part.count, form.baskets)") }} AS confidence
    FROM form
    JOIN stored_itemsets AS whole ON whole.run_id = form.run_id
        AND {{ d.exact_text("whole.items") }} = trim({{ united("lhs", "rhs") }}, {{ separator }})
    LEFT JOIN stored_itemsets AS part ON part.run_id = form.run_id AND part.items = lhs
),
step AS MATERIALIZED (
    SELECT run_id, lhs, rhs, confidence, unnest({{ one_shorter("lhs") }}) AS shorter FROM counted WHERE lhs <> ''
),
best AS (
    SELECT run_id, lhs, rhs, confidence, CAST(0 AS DOUBLE PRECISION) AS best_shorter FROM counted WHERE lhs = ''
    UNION ALL
    SELECT run_id, lhs, rhs, max(confidence), max(reached)
    FROM (
        SELECT step.*, greatest(best.confidence, best.best_shorter) AS reached
        FROM step
        JOIN best ON best.run_id = step.run_id AND best.lhs = step.shorter AND best.rhs = step.rhs
    ) AS longer
    GROUP BY run_id, lhs, rhs
)
SELECT
    name,
    run_id,
    {{ d.uncollated(rule_id("rule.lhs", "rule.rhs")) }} AS rule_id,
    {{ decoded("rule.lhs") }} AS lhs,
    {{ decoded("rule.rhs") }} AS rhs,
    confidence,
    confidence - best_shorter AS improvement,
    confidence <= best_shorter AS redundant
FROM rule
JOIN best USING (run_id, lhs, rhs)
{% endcall %}
