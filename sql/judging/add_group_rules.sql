-- A row is a rule of a group, as it is stored.
{% if first %}
CREATE OR REPLACE TEMP TABLE {{ work("group_rules") }} AS
{% else %}
INSERT INTO {{ work("group_rules") }}
{% endif %}
SELECT
    CAST({{ group.name }} AS {{ d.text }}) AS group_name, CAST({{ group.label }} AS {{ d.text }}) AS group_label, name, baskets, lhs, rhs,
    {% if labelled %}lhs_labels, rhs_labels, {% endif %}count, lhs_count, rhs_count
FROM (
{{ rules }}
) AS rule
