{% set given = columns_given() %}
-- Stores one table of a run.
INSERT INTO {{ table }} (run_id{% for column in given %}, {{ column.name | id }}{% endfor %})
SELECT {{ run_id }}{% for column in given %}, CAST({{ column.name | id }} AS {{ column.type.lower().replace("double", "float8") | sql }}){% endfor +%}
FROM (
{{ rows }}
) AS given;
ANALYZE {{ table }}
