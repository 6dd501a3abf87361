-- A row is a record of the files.
CREATE {% if replace %}OR REPLACE {% endif %}TABLE {{ table }} AS
SELECT * EXCLUDE (basket_work_part) FROM {{ rows }}
