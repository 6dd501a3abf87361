-- A row is an itemset of the model: a side of a rule, or else a frequent itemset.
CREATE OR REPLACE TEMP TABLE {{ work("pmml_itemsets") }} AS
WITH itemset AS (
{% if of_rules %}
    SELECT lhs AS items, {{ d.ratio("lhs_count", "baskets") }} AS support FROM {{ work("pmml_rules") }}
    UNION
    SELECT rhs, {{ d.ratio("rhs_count", "baskets") }} FROM {{ work("pmml_rules") }}
{% else %}
    SELECT array_to_string(items, chr(31)) AS items, support
    FROM (
{{ rows }}
    ) AS frequent
{% endif %}
)
SELECT row_number() OVER (ORDER BY support DESC, items) AS id, items, support
FROM itemset
