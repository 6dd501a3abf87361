{% import "lines/_columns.sql" as read %}
{% set label = (", label" if lines.roles.label else "") | sql %}
-- A row is an item code. Ids count up from the one on most lines; blank codes have none.
WITH spellings AS (
    SELECT item_key{{ label }}, count(*) AS lines, count(*) FILTER (WHERE NOT has_basket) AS without_basket
    FROM {{ lines.relation }} AS line
    GROUP BY item_key{{ label }}
),
codes AS (
    SELECT
        item_key,
        {{ d.exact_text("item_key") }} AS code,
{% if label %}
        max(CASE WHEN choice = 1 THEN {{ d.trim("label") }} END) AS label,
{% endif %}
        CAST(sum(lines) AS BIGINT) AS lines,
        CAST(sum(without_basket) AS BIGINT) AS without_basket
{% if label %}
    FROM (
        -- The commonest description wins.
        SELECT *, row_number() OVER (PARTITION BY item_key ORDER BY {{ read.blank("label" | sql) }}, lines DESC, label) AS choice
        FROM spellings
    ) AS spelling
{% else %}
    FROM spellings
{% endif %}
    GROUP BY item_key
)
SELECT
    CASE WHEN NOT {{ read.blank("code" | sql) }} THEN
        CAST(row_number() OVER (ORDER BY {{ read.blank("code" | sql) }}, lines DESC, code) - 1 AS INTEGER)
    END AS id,
    'product' AS kind,
    *
FROM codes
{% if lines.labels %}
LEFT JOIN (SELECT item AS code, label FROM {{ lines.labels }}) AS named USING (code)
{% endif %}
