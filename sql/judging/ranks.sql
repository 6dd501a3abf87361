{% from "db/_encoding.sql" import decoded, joined %}
{% from "judging/_categories.sql" import item_categories %}
-- A row is a rule of the short list with its rank: complements come first, and each new finding before any variation
-- of an earlier one.
WITH rule AS {{ d.materialized }} (
    -- A finding is best stated by its shortest rule, but the rule that adds most always leads.
    SELECT *, row_number() OVER (ORDER BY is_variant, by_worth > 1, size, by_worth) AS precedence
    FROM (
        SELECT
            lhs_codes, rhs_codes, {{ d.len }}(items) AS size, relation = 'variant' AS is_variant,
            {{ d.ratio("count", "lhs_count") }} * {{ d.ratio("count", "rhs_count") }} AS squared_cosine,
            row_number() OVER (ORDER BY relation, extra_revenue DESC NULLS LAST, extra_baskets DESC, lhs_codes, rhs_codes) AS by_worth
        FROM {{ verdicts }}
        WHERE verdict = 'top'
    ) AS trusted
),
member AS {{ d.materialized }} (
    SELECT precedence, squared_cosine, TRUE AS on_left, {{ d.unnest }}({{ decoded("lhs_codes") }}) AS item FROM rule
    UNION ALL
    SELECT precedence, squared_cosine, FALSE AS on_left, {{ d.unnest }}({{ decoded("rhs_codes") }}) AS item FROM rule
),
{% if catalogue %}
-- The widest level that has categories enough to fill a page; failing that, the narrowest.
chosen AS (
    SELECT coalesce(max(CASE WHEN categories >= {{ enough_categories }} THEN depth END), min(depth)) AS depth
    FROM (SELECT depth, count(DISTINCT category) AS categories FROM {{ catalogue }} AS placed GROUP BY depth) AS levels
),
category AS (
    SELECT item, min(category) AS category
    FROM ({{ item_categories(catalogue, with_hierarchy) }}) AS placed
    WHERE depth IN (SELECT depth FROM chosen) AND item IN (SELECT item FROM member)
    GROUP BY item
),
placed AS {{ d.materialized }} (
    SELECT precedence, on_left, coalesce(category, item) AS category
    FROM member
    LEFT JOIN category USING (item)
),
-- A rule's topics are the pairs of categories that it links.
topic AS (
    SELECT DISTINCT
        precedence,
        {{ joined("least(lhs.category, rhs.category)", "greatest(lhs.category, rhs.category)") }} AS topic
    FROM (SELECT * FROM placed WHERE on_left) AS lhs
    JOIN (SELECT * FROM placed WHERE NOT on_left) AS rhs USING (precedence)
),
{% else %}
best AS {{ d.materialized }} (SELECT item, min(precedence) AS first_rule, max(squared_cosine) AS closest FROM member GROUP BY item),
-- Flavours of a product are closely linked. So an item's family is named by the first rule of any item that it shares
-- a close rule with: one whose cosine is at least half of its best.
family AS (
    SELECT item, least(min(first_rule), min(CASE WHEN 4 * squared_cosine >= closest THEN first_of_any END)) AS family
    FROM (
        SELECT item, squared_cosine, closest, first_rule, min(first_rule) OVER (PARTITION BY precedence) AS first_of_any
        FROM member
        JOIN best USING (item)
    ) AS linked
    GROUP BY item
),
-- A rule's topics are the families of its items.
topic AS (SELECT DISTINCT precedence, family AS topic FROM member JOIN family USING (item)),
{% endif %}
-- The first rule on a topic is the finding, and later ones are its variations.
varied AS (
    SELECT precedence, max(topic_turn) AS topic_turn
    FROM (SELECT precedence, row_number() OVER (PARTITION BY topic ORDER BY precedence) AS topic_turn FROM topic) AS turns
    GROUP BY precedence
),
-- Among equals, a best-seller's second rule waits for every other item's first.
repeated AS (
    SELECT precedence, topic_turn, max(item_turn) AS item_turn
    FROM (
        SELECT precedence, topic_turn, row_number() OVER (PARTITION BY item, topic_turn ORDER BY precedence) AS item_turn
        FROM member
        JOIN varied USING (precedence)
    ) AS turns
    GROUP BY precedence, topic_turn
)
SELECT lhs_codes, rhs_codes, row_number() OVER (ORDER BY is_variant, topic_turn, item_turn, by_worth) AS rank
FROM repeated
JOIN rule USING (precedence)
