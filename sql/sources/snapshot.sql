-- A row is one of the user's lines. A view, query or DataFrame is read once, as it may be dear or change.
CREATE OR REPLACE TEMP TABLE {{ work("snapshot") }} AS
SELECT {% for column in columns %}{{ column.name | id }}{% if not loop.last %}, {% endif %}{% endfor +%}
FROM {{ source.relation }} AS line
