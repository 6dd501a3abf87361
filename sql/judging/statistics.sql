{% macro longest_lhs(promising) %}
-- The one row gives the longest left side of a rule that is worth a closer look; NULL if there is none.
SELECT max(lhs_size) FROM {{ promising }}
{% endmacro %}

{% macro verdicts(verdicts) %}
-- A row is a verdict with its number of rules.
SELECT verdict, count(*) AS rules FROM {{ verdicts }} GROUP BY verdict ORDER BY verdict
{% endmacro %}
