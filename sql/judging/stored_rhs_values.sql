-- A row is a right side's typical value as it is stored.
SELECT codes AS rhs, value AS median_value FROM {{ work("rhs_values") }}
