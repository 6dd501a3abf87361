{% from "views/_runs.sql" import current_and_history %}
-- A row is a product that a known customer bought, with how many buy it again and how soon.
{% call(runs) current_and_history(results, "repurchases") %}
SELECT run.name, run_id, stored.item, coalesce(label, stored.item) AS label, customers, repeat_customers, repeat_rate, days_between
FROM stored_repurchases AS stored
JOIN {{ runs }} AS run USING (run_id)
JOIN (SELECT run_id AS of_run, {{ d.exact_text("item") }} AS code, label FROM stored_items) AS known
    ON of_run = run_id AND code = stored.item
{% endcall %}

-- A row says that customers who first buy the left side go on to buy the right side within a period.
{% call(runs) current_and_history(results, "next_rules") %}
SELECT
    run.name,
    run_id,
    {{ d.array("lhs") }} AS lhs,
    {{ d.array("rhs") }} AS rhs,
    {{ d.array("coalesce(lhs_label, lhs)") }} AS lhs_labels,
    {{ d.array("coalesce(rhs_label, rhs)") }} AS rhs_labels,
    run.settings ->> 'next' AS period,
    customers,
    lhs_customers,
    {{ d.ratio("customers", "lhs_customers") }} AS confidence,
    expected_customers,
    customers - expected_customers AS extra_customers,
    {{ d.ratio("customers", "expected_customers") }} AS lift,
    median_days,
    p_value
FROM stored_next_rules AS stored
JOIN {{ runs }} AS run USING (run_id)
{% endcall %}
