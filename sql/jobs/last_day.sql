{% import "lines/_columns.sql" as read %}
-- The one row is the last day that has lines.
SELECT CAST(max(time) AS DATE)
FROM (SELECT {{ read.timestamp(column) }} AS time FROM {{ source.relation }} AS line) AS timed
WHERE time >= {{ earliest }} AND time < {{ stop }}
