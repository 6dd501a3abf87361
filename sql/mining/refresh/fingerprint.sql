{% from "mining/refresh/_hashes.sql" import row_hash %}
-- The one row stands for these columns of all rows, in whatever order.
SELECT count(*) AS rows, sum({{ row_hash(columns) }}) AS total
FROM {{ relation }} AS line
