{% from "mining/_itemsets.sql" import items %}
{% from "mining/counting/_bitmaps.sql" import partitioned %}
{% from "mining/counting/_masks.sql" import each_word, family, gathered %}
-- A row is a candidate of size {{ size }} with its count: the weight of its root's masks that hold all its other items.
-- Few masks hold a parent, and only those meet its candidates.
WITH candidate AS NOT MATERIALIZED (
    SELECT rowid AS candidate, {{ parent }} AS parent, {{ items(1, size) }} FROM {{ candidates }} WHERE {{ wanted }}
),
parent AS (
    SELECT parent, {{ family("min(root)", "least(max(word), 1)") }} AS family, {{ gathered(0, words) }}
    FROM (
        SELECT parent, i1 AS root, unnest([{{ items(2, size - 1) }}]) AS partner
        FROM (SELECT DISTINCT parent, {{ items(1, size - 1) }} FROM candidate) AS parent
    ) AS member
    JOIN {{ partners }} AS partners USING (root, partner)
    GROUP BY parent
),
last AS (
    SELECT candidate, parent, word, flag FROM candidate JOIN {{ partners }} AS partners ON root = i1 AND partner = i{{ size }}
),
holder AS (
    SELECT parent.parent, {{ each_word(words, "mask") }}, weight
    FROM {{ partitioned(masks, "family // 2", partitions) }} AS mask
    JOIN parent USING (family)
    WHERE {% for w in range(words) %}{% if not loop.first %} AND {% endif %}mask.m{{ w }} & parent.m{{ w }} = parent.m{{ w }}{% endfor +%}
)
SELECT candidate, CAST(sum(weight) AS BIGINT) AS count
FROM holder
JOIN last USING (parent)
WHERE flag & {% if words > 1 %}CASE word {% for w in range(words) %}WHEN {{ w }} THEN m{{ w }} {% endfor %}END{% else %}m0{% endif %} <> 0
GROUP BY candidate
HAVING sum(weight) >= {{ least }}
