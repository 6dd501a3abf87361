{% from "judging/_tests.sql" import bennett, chance_odds, chernoff, fitted, spread %}
-- A row is a pair that shares significantly fewer baskets than chance gives at its items' basket sizes.
CREATE OR REPLACE TEMP TABLE {{ work("substitutes") }} AS
WITH pair AS (SELECT * FROM {{ work("sets") }} WHERE rarer IS NOT NULL),
tables AS (
    SELECT pair.key, one.count AS with_one, other.count AS with_other, stratum.count AS total, {{ chance_odds("stratum.size") }} AS odds
    FROM {{ work("profiles") }} AS one
    JOIN pair ON pair.rarer = one.key
    JOIN (SELECT * FROM {{ work("profiles") }} WHERE key <= {{ most }}) AS other ON other.key = pair.commoner AND other.cell = one.cell
    JOIN (SELECT * FROM {{ work("profiles") }} WHERE key = 0) AS stratum ON stratum.cell = one.cell
),
by_chance AS (
    SELECT key, sum(mean) AS expected_count, sum({{ spread("mean", "with_one", "with_other", "total") }}) AS variance
    FROM (SELECT *, {{ fitted("with_one", "with_other", "total", "odds") }} AS mean FROM tables {{ d.once() }}) AS fitted
    GROUP BY key
),
counted AS (
    SELECT
        commoner.code AS lhs, rarer.code AS rhs, commoner.label AS lhs_labels, rarer.label AS rhs_labels,
        CAST(coalesce(together, 0) AS BIGINT) AS count, commoner.count AS lhs_count, rarer.count AS rhs_count,
        expected_count, variance
    FROM pair
    JOIN by_chance USING (key)
    LEFT JOIN (SELECT key, sum(count) AS together FROM {{ work("profiles") }} GROUP BY key) AS shared USING (key)
    JOIN {{ work("items") }} AS rarer ON rarer.id = {{ d.at("pair.items", 1) }}
    JOIN {{ work("items") }} AS commoner ON commoner.id = {{ d.at("pair.items", 2) }}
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
