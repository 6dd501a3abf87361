{% from "mining/counting/_bitmaps.sql" import partitioned %}
{% from "judging/_tests.sql" import bennett, chance_odds, chernoff, fitted, spread %}
{% from "judging/_size_counts.sql" import with_empty %}
-- A row is a comparison of a rule with a shorter form, made again among baskets of like size.
WITH compared AS (
    SELECT
        comparison.rowid AS comparison, group_id, lhs.key AS lhs_key, kept, added, rhs_slots,
        shorter.key * {{ strata_count }} AS shorter_first, shorter_both.key * {{ strata_count }} AS shorter_both_first
    FROM {{ comparisons }} AS comparison
    JOIN {{ itemsets }} AS lhs ON lhs.id = comparison.lhs
    JOIN {{ itemsets }} AS shorter ON shorter.id = comparison.shorter
    JOIN {{ itemsets }} AS shorter_both ON shorter_both.id = comparison.shorter_itemset
),
-- One number is a cheaper join key than two.
size_count AS {{ d.inlined }} (
    SELECT key * {{ strata_count }} + stratum AS number, count FROM {{ with_empty(size_counts, strata) }} AS counted
),
tables AS (
    SELECT
        comparison, {{ d.as_double("lhs.count") }} AS with_lhs, shorter_both.count AS with_rhs, shorter.count AS total,
        {{ chance_odds("greatest(stratum.size - kept, 1)", "added", none if one_slot else "rhs_slots") }} AS odds
    FROM {{ partitioned("compared", "comparison", partitions) }} AS compared
    JOIN {{ size_counts }} AS lhs ON lhs.key = lhs_key
    JOIN {{ strata }} AS stratum ON stratum.group_id = compared.group_id AND stratum.stratum = lhs.stratum
    JOIN size_count AS shorter_both ON shorter_both.number = shorter_both_first + lhs.stratum
    JOIN size_count AS shorter ON shorter.number = shorter_first + lhs.stratum
    {{ d.optimiser_fence() }}
),
by_chance AS (
    SELECT comparison, sum(mean) AS expected, sum({{ spread("mean", "with_lhs", "with_rhs", "total") }}) AS variance
    FROM (SELECT *, {{ fitted("with_lhs", "with_rhs", "total", "odds") }} AS mean FROM tables {{ d.optimiser_fence() }}) AS fitted
    GROUP BY comparison
)
SELECT
    comparison, rule, lhs, shorter, shorter_itemset, rhs_slots, added, proven, log_limit, expected, variance, shorter_both AS whole_count,
    {{ d.ratio("shorter_both", "shorter_count") }} AS shorter_confidence,
    least(
        {{ bennett("(disjoint_count - expected)", "variance") }},
        {{ chernoff("disjoint_count", "expected", "lhs_count") }},
        {{ chernoff("neither", "neither - disjoint_count + expected", "shorter_count - lhs_count") }}
    ) AS log_p
FROM (
    SELECT rowid AS comparison, *, shorter_count - lhs_count - shorter_both + disjoint_count AS neither FROM {{ comparisons }}
) AS counted
JOIN by_chance USING (comparison)
