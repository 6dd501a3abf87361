-- A row is an item's scorecard, without the averages that rest on too few customers or baskets.
SELECT
    item, customers, customer_share, revenue, partners, partner_revenue, best_partner, nearest_substitute,
    CASE WHEN customers >= {{ least_customers }} THEN repeat_rate END AS repeat_rate,
    CASE WHEN customers >= {{ least_customers }} THEN days_between END AS days_between,
    CASE WHEN count >= {{ min_count }} THEN rest_ratio END AS rest_ratio
FROM {{ results.table("item_scores_history") }}
LEFT JOIN (
    SELECT item, days_between FROM {{ results.table("stored_repurchases") }} WHERE run_id = {{ run_id }}
) AS repeated USING (item)
WHERE run_id = {{ run_id }}
