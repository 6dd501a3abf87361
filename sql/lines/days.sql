{% import "lines/_columns.sql" as read %}

{% macro last_day(relation, clock, earliest, stop) %}
-- The one row is the last day that has lines.
SELECT CAST(max(time) AS DATE)
FROM (SELECT {{ read.time(clock) }} AS time FROM {{ relation }} AS line) AS timed
WHERE time >= {{ earliest }} AND time < {{ stop }}
{% endmacro %}

{% macro not_comparable(relation, column, zone) %}
-- A row is a time whose text does not start with the shop's day.
SELECT value
FROM (SELECT {{ read.id(column) }} AS value FROM {{ relation }} AS line) AS timed
WHERE value NOT LIKE '____-__-__%'{% if zone %} OR value <> {{ read.as_written("value" | sql) }}{% endif +%}
LIMIT 1
{% endmacro %}
