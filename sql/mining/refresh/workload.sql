-- The one row has the statistics that plan counting these itemsets in some baskets; see basket.mining.planner.Workload.
WITH root AS (
    SELECT i1 AS id, count(*) AS candidates, count(DISTINCT parent) AS parents
    FROM (
{% for table in tables %}
        SELECT i1, parent FROM {{ table }}{% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
    )
    GROUP BY i1
)
SELECT
    coalesce(sum(candidates), 0) AS candidates,
    coalesce(sum(parents), 0) AS parents,
    coalesce(sum(candidates * item.count), 0) AS candidate_baskets,
    coalesce(sum(item.count), 0) AS root_lines,
    coalesce(sum(item.partners), 0) AS root_partners,
    coalesce(sum(item.partners), 0) AS root_pairs
FROM root
JOIN {{ baskets.items }} AS item USING (id)
