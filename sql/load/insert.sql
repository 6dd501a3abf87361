-- Adds the new records to the table.
INSERT INTO {{ table }} BY NAME
SELECT * EXCLUDE (basket_work_part) FROM {{ new_rows }}
