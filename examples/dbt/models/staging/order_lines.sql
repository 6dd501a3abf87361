-- A row is an order line that basket is to read. It finds each column's role by its name.
SELECT *
FROM {{ source('till', 'demo_sales') }}
WHERE store <> 'Station'
