-- Stores one table of a run.
INSERT INTO {{ table }} (run_id{% for column in columns %}, {{ column.name | id }}{% endfor %})
SELECT {{ run_id }}{% for column in columns %}, CAST({{ column.name | id }} AS {{ column.type.lower().replace("double", "float8") | sql }}){% endfor +%}
FROM (
{{ rows }}
) AS given;
ANALYZE {{ table }}
