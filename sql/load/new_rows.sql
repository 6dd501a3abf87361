{# A row is a record to store: a line of the last version of its basket, unless the table has that version. #}
{% import "load/_baskets.sql" as basket with context %}
(
    SELECT line.*
    FROM {{ rows }} AS line
{% if key %}
    SEMI JOIN (SELECT * FROM {{ versions }} WHERE is_last AND NOT equals_stored) AS version
        ON line.basket_work_part = version.part AND {{ basket.is_in("line", "version") }}
{% endif %}
)
