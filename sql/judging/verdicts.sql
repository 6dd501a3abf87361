{% from "mining/counting/_bitmaps.sql" import partitioned %}
{% from "judging/_tests.sql" import bennett, chance_odds, chernoff, fitted, spread %}
{% from "judging/_size_counts.sql" import with_empty %}
-- A row is an examined rule with its verdict. Each comparison is made again among baskets of like size.
WITH compared AS (
    SELECT
        comparison.rowid AS comparison, lhs.key AS lhs_key, kept, added, rhs_slots,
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
    FROM {{ partitioned(size_counts, "key", partitions) }} AS lhs
    JOIN compared ON lhs_key = lhs.key
    JOIN {{ strata }} AS stratum ON stratum.stratum = lhs.stratum
    JOIN size_count AS shorter_both ON shorter_both.number = shorter_both_first + lhs.stratum
    JOIN size_count AS shorter ON shorter.number = shorter_first + lhs.stratum
    {{ d.optimiser_fence() }}
),
by_chance AS (
    SELECT comparison, sum(mean) AS expected, sum({{ spread("mean", "with_lhs", "with_rhs", "total") }}) AS variance
    FROM (SELECT *, {{ fitted("with_lhs", "with_rhs", "total", "odds") }} AS mean FROM tables {{ d.optimiser_fence() }}) AS fitted
    GROUP BY comparison
),
tested AS (
    SELECT
        rule, proven, shorter < 0 AS overall, expected, {{ d.ratio("shorter_both", "shorter_count") }} AS shorter_confidence,
        least(
            {{ bennett("(count - expected)", "variance") }},
            {{ chernoff("count", "expected", "lhs_count") }},
            {{ chernoff("neither", "neither - count + expected", "shorter_count - lhs_count") }}
        ) AS log_p
    FROM (SELECT rowid AS comparison, *, shorter_count - lhs_count - shorter_both + count AS neither FROM {{ comparisons }}) AS counted
    JOIN by_chance USING (comparison)
),
weakest AS (
    SELECT
        rule,
        bool_and(proven) AS proven,
        -- Rounded, so that the order of summing does not show.
        greatest({{ d.round("max(CASE WHEN overall THEN expected END)", 7) }}, 1e-7) AS expected_count,
        {{ d.round("max(CASE WHEN overall THEN tested.log_p END)", 6) }} AS log_p,
        {{ d.round("max(tested.log_p)", 6) }} AS weakest_log_p,
        max(shorter_confidence) AS best_shorter
    FROM tested
    GROUP BY rule
),
judged AS (
    SELECT *, proven AND weakest_log_p <= log_limit AS trusted
    FROM {{ examined }}
    JOIN weakest USING (rule)
),
named AS (
    SELECT
        *,
        CASE
            WHEN NOT proven THEN 'unproven'
            WHEN NOT trusted THEN 'basket size'
            WHEN row_number() OVER (
                PARTITION BY itemset ORDER BY trusted DESC, {{ d.ratio("count", "lhs_count") }} DESC, rhs_count, lhs_codes
            ) > 1 THEN 'mirror'
            ELSE 'top'
        END AS verdict,
        CASE WHEN proven THEN (log_limit - {{ log_significance }} - weakest_log_p) / ln(10) END AS evidence
    FROM judged
)
SELECT
    itemset, rhs, lhs_items || rhs_items AS items, lhs_codes, rhs_codes, lhs_labels, rhs_labels, count, lhs_count, rhs_count,
    verdict, evidence, expected_count,
    {{ d.exp("least(0, log_p - log_limit + %s)" % ([log_significance] | join)) }} AS size_p_value,
    CASE WHEN proven THEN {{ d.ratio("count", "lhs_count") }} - best_shorter END AS improvement
FROM named
