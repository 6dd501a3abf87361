-- Removes the lines of the baskets that the files have in another version.
{% import "load/_baskets.sql" as basket with context %}
DELETE FROM {{ table }} AS line
USING {{ versions }} AS version
WHERE version.is_last AND version.is_stored AND NOT version.equals_stored AND {{ basket.is_in("line", "version") }}
