{% from "judging/_tests.sql" import bennett, chance_odds, chernoff, fitted, spread %}
-- A row is a pair that shares significantly fewer baskets than chance gives at its items' basket sizes.
WITH pair AS (SELECT * FROM {{ itemsets }} WHERE rarer IS NOT NULL),
tables AS (
    SELECT pair.key, {{ d.as_double("one.count") }} AS with_one, {{ d.as_double("other.count") }} AS with_other, stratum.count AS total, {{ chance_odds("stratum.size") }} AS odds
    FROM {{ size_counts }} AS one
    JOIN pair ON pair.rarer = one.key
    JOIN (SELECT * FROM {{ size_counts }} WHERE key <= {{ most }}) AS other ON other.key = pair.commoner AND other.stratum = one.stratum
    JOIN {{ strata }} AS stratum ON stratum.stratum = one.stratum
),
by_chance AS (
    SELECT key, sum(mean) AS expected_count, sum({{ spread("mean", "with_one", "with_other", "total") }}) AS variance
    FROM (SELECT *, {{ fitted("with_one", "with_other", "total", "odds") }} AS mean FROM tables {{ d.optimiser_fence() }}) AS fitted
    GROUP BY key
),
counted AS (
    SELECT
        commoner.code AS lhs, rarer.code AS rhs, commoner.label AS lhs_labels, rarer.label AS rhs_labels,
        CAST(coalesce(together, 0) AS BIGINT) AS count, commoner.count AS lhs_count, rarer.count AS rhs_count,
        expected_count, variance
    FROM pair
    JOIN by_chance USING (key)
    LEFT JOIN (SELECT key, sum(count) AS together FROM {{ size_counts }} GROUP BY key) AS shared USING (key)
    JOIN {{ items }} AS rarer ON rarer.id = {{ d.at("pair.items", 1) }}
    JOIN {{ items }} AS commoner ON commoner.id = {{ d.at("pair.items", 2) }}
),
tested AS (
    SELECT
        *,
        (SELECT ln(greatest(count(*), 1)) FROM pair) + least(
            {{ bennett("(expected_count - count)", "variance") }},
            {{ chernoff("rhs_count - count", "rhs_count - expected_count", "rhs_count") }}
        ) AS log_p
    FROM counted
)
SELECT
    {{ name }} AS name, {{ baskets }} AS baskets, lhs, rhs, lhs_labels, rhs_labels, count, lhs_count, rhs_count,
    expected_count, {{ d.exp("log_p") }} AS size_p_value
FROM tested
WHERE log_p <= ln({{ significance }}) AND count <= {{ far_less }} * expected_count
