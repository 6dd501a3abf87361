-- The one row counts an attribute's values: all, those on a known customer's lines, and those of one customer only.
WITH attribute_value AS (
    SELECT min(customer) AS first_customer, max(customer) AS last_customer, count(customer) AS known_lines
    FROM {{ lines.relation }} AS line
    WHERE attribute_{{ position }} IS NOT NULL
    GROUP BY attribute_{{ position }}
)
SELECT
    count(*) AS in_all,
    count(first_customer) AS with_customers,
    count(CASE WHEN first_customer = last_customer THEN 1 END) AS with_one_customer,
    sum(known_lines) AS known_lines,
    sum(CASE WHEN first_customer = last_customer THEN known_lines ELSE 0 END) AS one_customer_lines
FROM attribute_value
