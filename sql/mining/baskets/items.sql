{% from "db/_encoding.sql" import separator %}
{% import "lines/_columns.sql" as read %}
-- A row is an item. `partners` counts the commoner items beside it in all baskets: its share of pair counting.
WITH basket AS {% if few %}{{ d.materialized }} {% endif %}(
    SELECT items FROM {{ baskets }}
),
counted AS (
{% if counted %}
{{ counted }}
{% else %}
    -- The remainder changes nothing but tells the planner the range, so that it counts in an array.
    SELECT id % {{ codes.item_ids }} AS id, count(*) AS count, CAST(sum(commoner) AS BIGINT) AS partners
    FROM (SELECT {{ d.enumerate("items", "id", "commoner") }} FROM basket) AS entry
    GROUP BY 1
{% endif %}
),
named AS (
    SELECT
        id, code, kind, count, partners,
{% if labelled %}
        CASE WHEN NOT {{ read.blank("label" | sql) }} THEN replace(label, {{ separator }}, ' ') ELSE code END AS label
{% else %}
        CAST(NULL AS {{ d.text }}) AS label
{% endif %}
    FROM counted
    JOIN (SELECT id, code, kind{% if labelled %}, label{% endif %} FROM {{ names }}) AS name USING (id)
)
SELECT
    CAST(id AS INTEGER) AS id, code, kind, count, partners,
{% if labelled and names == codes.table %}
    -- Codes that share a description are told apart.
    CASE WHEN count(*) OVER (PARTITION BY label) > 1 THEN label || ' [' || code || ']' ELSE label END AS label
{% else %}
    label
{% endif %}
FROM named
