-- The one row counts the lines, those left out by reason, and the blanks among the others.
{% import "segments/_lines.sql" as line %}
WITH judged AS (
    SELECT
        *,
        {{ line.reason(lines, as_of, exclusions) }} AS reason
    FROM {{ lines.relation }} AS line
)

SELECT
{% for reason in ["no_customer", "no_basket", "no_item", "no_quantity", "after_as_of"] + (["excluded"] if exclusions else []) %}
    count(*) FILTER (WHERE reason = {{ reason }}) AS {{ reason | id }},
{% endfor %}
{% if money %}
    count(*) FILTER (WHERE reason IS NULL AND amount IS NULL) AS no_value,
{% endif %}
{% if lines.roles.time %}
    count(*) FILTER (WHERE reason IS NULL AND time IS NULL) AS no_time,
    CAST(max(time) AS DATE) AS last_day,
{% else %}
    NULL AS last_day,
{% endif %}
    count(*) AS lines
FROM judged
