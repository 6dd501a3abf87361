-- The one row sums up the rules whose left side is in some held-out basket.
SELECT
    count(*) AS rules_tested,
    count(*) FILTER (WHERE verdict = 'holds') AS rules_held,
    count(*) FILTER (WHERE verdict = 'weaker') AS rules_weaker,
    {{ d.round("avg(%s)" % d.ratio("count", "lhs_count"), 6) }} AS confidence,
    {{ d.round("avg(%s)" % d.ratio("test_count", "test_lhs_count"), 6) }} AS test_confidence
FROM {{ evaluated_rules }}
WHERE verdict <> 'untested'
