{% from "judging/_tests.sql" import may_pass, reach, tail, term %}
-- A row is a rule and a group in which its confidence differs from that in the other groups, by Fisher's test.
WITH in_group AS {{ d.materialized }} (
    SELECT key, stratum {{ d.div }} {{ strata }} AS group_id, CAST(sum(count) AS BIGINT) AS count FROM {{ size_counts }} GROUP BY 1, 2
),
in_all AS {{ d.materialized }} (
    SELECT key, CAST(sum(count) AS BIGINT) AS count FROM in_group GROUP BY key
),
counted AS (
    SELECT
        rule.*, lhs_here.group_id, coalesce(both_here.count, 0) AS count, lhs_here.count AS lhs_count,
        coalesce(rhs_here.count, 0) AS rhs_count, both_anywhere.count AS all_count, lhs_anywhere.count AS all_lhs_count,
        {{ d.at(d.array(log_limits | join), d.len("lhs_items || rhs_items") ~ " - 1") }} AS log_limit
    FROM in_group AS lhs_here
    JOIN {{ compared_rules }} AS rule ON rule.lhs_key = lhs_here.key
    JOIN in_all AS lhs_anywhere ON lhs_anywhere.key = lhs_key
    JOIN in_all AS both_anywhere ON both_anywhere.key = both_key
    LEFT JOIN in_group AS both_here ON both_here.key = both_key AND both_here.group_id = lhs_here.group_id
    LEFT JOIN in_group AS rhs_here ON rhs_here.key = rhs_key AND rhs_here.group_id = lhs_here.group_id
),
directed AS (
    SELECT
        *,
        CASE WHEN direction > 0 THEN count ELSE lhs_count - count END AS hits,
        CASE WHEN direction > 0 THEN all_count ELSE all_lhs_count - all_count END AS all_hits
    FROM (SELECT *, CASE WHEN count * all_lhs_count > all_count * lhs_count THEN 1 ELSE -1 END AS direction FROM counted) AS signed
    {{ d.optimiser_fence() }}
)
SELECT *
FROM directed
WHERE CASE WHEN {{ may_pass("hits", "lhs_count", "all_hits", "all_lhs_count", "log_limit") }}
    THEN {{ term("hits", "lhs_count", "all_hits", "all_lhs_count") }}
        + {{ tail("hits", reach("lhs_count", "all_hits", "all_lhs_count"), "lhs_count", "all_hits", "all_lhs_count") }} <= log_limit
END
