-- A row is a customer. basket stores every id as text.
SELECT id AS customer_id, segment, label
FROM {{ source('mined', 'segments') }}
WHERE name = 'order_lines'
