{% from "db/_encoding.sql" import decoded, encoded %}

{% macro products(verdicts, items) %}
-- A row is a product of some examined rule.
SELECT DISTINCT code, coalesce(label, code) AS label
FROM {{ items }}
WHERE kind = 'product' AND id IN (SELECT {{ d.unnest }}(items) FROM {{ verdicts }})
{% endmacro %}

{% macro named(names) %}
-- A row is a product, with the parts of its label that its variants may share.
SELECT {% for part in ("code", "noun", "opening") %}{{ d.exact_text(part) }} AS {{ part | sql }}{% if not loop.last %}, {% endif %}{% endfor +%}
FROM (VALUES {% for name in names %}({{ name | join }}){% if not loop.last %}, {% endif %}{% endfor %}) AS named (code, noun, opening)
{% endmacro %}

{% macro rules(verdicts, named, catalogue, is_wide, is_coarse) %}
-- A row is a rule that has two variants of one product on its two sides.
WITH product AS {{ d.materialized }} (
{% if catalogue %}
    SELECT code, noun, opening, path
    FROM {{ named }} AS named
    -- By its whole path, as a name such as "Premium" stands under several wider categories.
    LEFT JOIN (
        SELECT item, {{ encoded(d.sorted_list("level || '=' || category")) }} AS path
        FROM {{ catalogue }}
        WHERE item IN (SELECT code FROM {{ named }})
        GROUP BY item
        HAVING min(depth) = 1
    ) AS placed ON placed.item = named.code
{% else %}
    SELECT code, noun, opening, CAST(NULL AS {{ d.text }}) AS path FROM {{ named }}
{% endif %}
),
pair AS (
    SELECT lhs_codes, rhs_codes, lhs_item, {{ d.unnest }}({{ decoded("rhs_codes") }}) AS rhs_item
    FROM (SELECT lhs_codes, rhs_codes, {{ d.unnest }}({{ decoded("lhs_codes") }}) AS lhs_item FROM {{ verdicts }}) AS member
)
SELECT DISTINCT lhs_codes, rhs_codes
FROM pair
JOIN product AS lhs ON lhs.code = lhs_item
JOIN product AS rhs ON rhs.code = rhs_item
WHERE CASE
    WHEN lhs.path <> rhs.path THEN FALSE
{% if not is_wide %}
    WHEN lhs.path = rhs.path{% if is_coarse %} AND '' IN (lhs.noun, rhs.noun){% endif %} THEN TRUE
{% endif %}
    ELSE (lhs.noun <> '' AND lhs.noun = rhs.noun) OR (lhs.opening <> '' AND lhs.opening = rhs.opening)
END
{% endmacro %}

{% macro narrowest_level(catalogue) %}
SELECT min(level) AS level, count(DISTINCT category) AS categories FROM {{ catalogue }} WHERE depth = 1
{% endmacro %}

{% macro of_categories(verdicts) %}
{# Categories are no variants. #}
(SELECT lhs_codes, rhs_codes FROM {{ verdicts }} WHERE FALSE)
{% endmacro %}
