{% from "judging/_keys.sql" import item_key %}
{% from "judging/_tests.sql" import bennett, chernoff, fitted, spread %}
{% from "judging/_size_counts.sql" import with_empty %}
-- A row is a rule that really differs in a group, as it is stored: among baskets of like size, and by more than the
-- group's liking for the right side, as its baskets without the left side show it.
WITH profile AS {{ d.inlined }} {{ with_empty(size_counts, stratum_sizes, "CAST(0 AS %s)" % d.hash_type) }},
in_all AS {{ d.materialized }} (
    SELECT key, stratum % {{ strata }} AS stratum, sum(count) AS count FROM profile GROUP BY 1, 2
),
tables AS {{ d.materialized }} (
    -- Of `total` baskets with the left side, `here` are in the group and `hits` have the right side.
    -- The columns that start with `rest` say the same of baskets without it.
    SELECT
        rule.rowid AS difference,
        lhs_here.count AS here, coalesce(both_all.count, 0) AS hits, lhs_all.count AS total,
        baskets_here.count - lhs_here.count AS rest_here,
        coalesce(rhs_all.count, 0) - coalesce(both_all.count, 0) AS rest_hits,
        baskets_all.count - lhs_all.count AS rest_total,
        coalesce(rhs_here.count, 0) - coalesce(both_here.count, 0) AS rest_count
    FROM profile AS lhs_here
    JOIN {{ plain_differences }} AS rule ON lhs_key = lhs_here.key AND group_id = lhs_here.stratum {{ d.div }} {{ strata }}
    JOIN profile AS baskets_here ON baskets_here.key = 0 AND baskets_here.stratum = lhs_here.stratum
    JOIN in_all AS baskets_all ON baskets_all.key = 0 AND baskets_all.stratum = lhs_here.stratum % {{ strata }}
    JOIN in_all AS lhs_all ON lhs_all.key = lhs_key AND lhs_all.stratum = baskets_all.stratum
    LEFT JOIN in_all AS both_all ON both_all.key = both_key AND both_all.stratum = baskets_all.stratum
    LEFT JOIN in_all AS rhs_all ON rhs_all.key = rhs_key AND rhs_all.stratum = baskets_all.stratum
    LEFT JOIN profile AS both_here ON both_here.key = both_key AND both_here.stratum = lhs_here.stratum
    LEFT JOIN profile AS rhs_here ON rhs_here.key = rhs_key AND rhs_here.stratum = lhs_here.stratum
),
liking AS (
    -- The Mantel-Haenszel odds ratio.
    SELECT
        difference,
        (0.5 + sum(rest_count * (rest_total - rest_here - rest_hits + rest_count) / rest_total))
            / (0.5 + sum((rest_here - rest_count) * (rest_hits - rest_count) / rest_total)) AS odds,
        sum(rest_count - mean) AS excess,
        sum({{ spread("mean", "rest_here", "rest_hits", "rest_total") }}) AS variance
    FROM (SELECT *, rest_here * rest_hits / rest_total AS mean FROM tables WHERE rest_total > 0) AS rest
    GROUP BY difference
),
by_chance AS (
    SELECT
        difference,
        sum(mean) AS expected_count,
        sum({{ spread("mean", "here", "hits", "total") }}) AS variance,
        sum(liked_mean) AS liked_count,
        sum({{ spread("liked_mean", "here", "hits", "total") }}) AS liked_variance,
        {{ d.any_value }}(excess / sqrt(nullif(liked.liking_variance, 0))) AS liking_z,
        {{ d.any_value }}(liking_variance) AS liking_variance
    FROM (
        SELECT
            tables.*, excess, liking.variance AS liking_variance, here * hits / total AS mean,
            CASE WHEN hits > 0 THEN {{ fitted("here", "hits", "total", "odds") }} ELSE 0 END AS liked_mean
        FROM tables
        LEFT JOIN liking USING (difference)
        {{ d.optimiser_fence() }}
    ) AS liked
    GROUP BY difference
),
tested AS (
{% set log_p %}greatest(
            least(
                {{ bennett("direction * (count - expected_count)", "variance") }},
                {{ chernoff("hits", "CASE WHEN direction > 0 THEN expected_count ELSE lhs_count - expected_count END", "lhs_count") }}
            ),
            CASE WHEN direction * liking_z > 2 THEN
                {{ bennett("direction * (count - liked_count)", "(liked_variance * (1 + liked_variance / liking_variance))") }}
            ELSE CAST('-Infinity' AS {{ d.double }}) END
        ){% endset %}
    SELECT *, {{ d.round(log_p, 6) }} AS log_p
    FROM (SELECT rowid AS difference, * FROM {{ plain_differences }}) AS rule
    JOIN by_chance USING (difference)
),
{% if per_customer %}
-- The same with each customer of a group counted once. `share` is the highest that the tests above can explain.
directed AS (
    SELECT
        difference, buyers, other_buyers,
        CASE WHEN direction > 0 THEN shares ELSE buyers - shares END AS shares,
        CASE WHEN direction > 0 THEN other_shares ELSE other_buyers - other_shares END AS other_shares,
        (direction * greatest(
            direction * (shares + other_shares) / (buyers + other_buyers),
            direction * expected_count / lhs_count,
            CASE WHEN direction * liking_z > 2 THEN direction * liked_count / lhs_count ELSE -1 END
        ) - CASE WHEN direction > 0 THEN 0 ELSE 1 END) * direction AS share
    FROM tested
    JOIN {{ per_customer }} AS per_customer USING (lhs_key, both_key, group_id)
    WHERE log_p <= log_limit
),
by_customer AS (
    SELECT
        difference,
        {{ chernoff("shares", "buyers * share", "buyers") }}
            + {{ chernoff("other_buyers - other_shares", "greatest(0, other_buyers - other_shares - shares + buyers * share)", "other_buyers") }} AS customer_log_p
    FROM directed
),
differing AS {{ d.materialized }} (
    SELECT tested.*, greatest(log_p, {{ d.round("customer_log_p", 6) }}) AS weakest_log_p
    FROM tested
    JOIN by_customer USING (difference)
    WHERE {{ d.round("customer_log_p", 6) }} <= log_limit
),
{% else %}
differing AS {{ d.materialized }} (SELECT *, log_p AS weakest_log_p FROM tested WHERE log_p <= log_limit),
{% endif %}
echoes AS (
    SELECT longer.difference
    FROM (SELECT *, {{ d.unnest }}(lhs_items) AS dropped FROM differing) AS longer
    JOIN differing AS shorter USING (group_id, rhs_key, direction)
    WHERE shorter.lhs_key = {{ d.xor }}(longer.lhs_key, {{ item_key("dropped") }}) AND shorter.weakest_log_p <= longer.weakest_log_p
)
SELECT
    {{ name }} AS name, group_name, group_label, baskets, lhs, rhs, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, all_count - count AS other_count, all_lhs_count - lhs_count AS other_lhs_count,
    expected_count, (log_limit - {{ log_significance }} - weakest_log_p) / ln(10) AS evidence
FROM differing
JOIN {{ groups }} AS sized USING (group_id)
WHERE NOT EXISTS (SELECT 1 FROM echoes WHERE echoes.difference = differing.difference)
