-- Replaces the rows of a user's table. The table stays, with its grants, indexes and dependent views.
{% for column in added %}
ALTER TABLE {{ table }} ADD COLUMN {{ column.name | id }} {{ column.type | replace("DOUBLE", "FLOAT8") | sql }};
{% endfor %}
{% include "db/_allow_deletes.sql" %}
DELETE FROM {{ table }};
INSERT INTO {{ table }} ({{ columns | map(attribute="name") | map("id") | join }})
SELECT * FROM {{ rows }}
