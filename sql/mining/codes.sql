{% import "sources/_columns.sql" as read %}
-- A row is an item code. Ids count up from the one on most lines; blank codes have none.
CREATE OR REPLACE TEMP TABLE {{ work("codes") }} AS
WITH spellings AS (
    SELECT item_key, {% if lines.roles.label %}label, {% endif %}count(*) AS lines, count(*) FILTER (NOT has_basket) AS without_basket
    FROM {{ lines.relation }} AS line
    GROUP BY ALL
),
codes AS (
    SELECT
        item_key,
        CAST(item_key AS TEXT) AS code,
{% if lines.roles.label %}
        -- The commonest description wins.
        first(trim(label) ORDER BY {{ read.blank("label" | sql) }}, lines DESC, label) AS label,
{% endif %}
        CAST(sum(lines) AS BIGINT) AS lines,
        CAST(sum(without_basket) AS BIGINT) AS without_basket
    FROM spellings
    GROUP BY item_key
)
SELECT
    CASE WHEN NOT {{ read.blank("code" | sql) }} THEN
        CAST(row_number() OVER (ORDER BY {{ read.blank("code" | sql) }}, lines DESC, code) - 1 AS INTEGER)
    END AS id,
    'product' AS kind,
    *
FROM codes
