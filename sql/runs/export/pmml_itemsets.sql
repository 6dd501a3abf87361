-- A row is an itemset of the model: a side of a rule, or else a frequent itemset.
WITH itemset AS (
{% if rules %}
    SELECT lhs AS items, {{ d.ratio("lhs_count", "baskets") }} AS support FROM {{ rules }}
    UNION
    SELECT rhs, {{ d.ratio("rhs_count", "baskets") }} FROM {{ rules }}
{% else %}
    SELECT array_to_string(items, chr(31)) AS items, support
    FROM (
{{ rows }}
    ) AS frequent
{% endif %}
)
SELECT row_number() OVER (ORDER BY support DESC, items) AS id, items, support
FROM itemset
