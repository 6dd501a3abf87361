{# Which categories go together, for products that sell too little to have partners of their own. #}
{% from "db/rows.sql" import in_share %}
{% from "recommend/_evidence.sql" import LEAST_CUSTOMERS, by_chance, customers, is_proven, slot, slots_of %}
{% from "recommend/_ranking.sql" import strength %}
{% from "recommend/_shoppers.sql" import dated_baskets %}
{% from "sequences/_time.sql" import tie_break %}

{% macro members(catalogue, items, excluded, levels) %}
-- A row is a product and its category at one of the narrowest levels. A name such as "Premium" may stand under several
-- wider categories, and is then several.
SELECT
    id, code, count, own.depth, own.level,
    CAST(dense_rank() OVER (ORDER BY own.depth, own.category, wider.category NULLS FIRST) AS INTEGER) AS category
FROM {{ catalogue }} AS own
JOIN {{ items }} AS product ON product.code = own.item
LEFT JOIN {{ catalogue }} AS wider ON wider.item = own.item AND wider.depth = own.depth + 1
WHERE own.depth <= {{ levels }} AND kind = 'product'{% if excluded %} AND code NOT IN ({{ excluded }}){% endif +%}
{% endmacro %}

{% macro latest(baskets, visits, most, regular) %}
-- A row is one of the latest baskets. `buyer` is its customer if that has {{ regular }} of them; all others are one buyer.
SELECT
    basket, {{ slot("coalesce(customer_number, row_number() OVER (ORDER BY %s))" % tie_break(baskets.key)) }} AS slot,
    CAST(CASE WHEN count(customer_number) OVER (PARTITION BY customer_number) >= {{ regular }} THEN customer_number ELSE 0 END AS INTEGER) AS buyer
FROM (
    SELECT * FROM {{ dated_baskets(baskets, visits) }} AS basket
    ORDER BY time DESC NULLS LAST, {{ tie_break(baskets.key) }}
    LIMIT {{ most }}
) AS basket
{% endmacro %}

{% macro sales(baskets, latest) %}
-- A row is an item in one of those baskets.
SELECT CAST(basket AS INTEGER) AS basket, slot, buyer, {{ d.unnest }}(items) AS id
FROM {{ baskets.table }} AS whole
JOIN {{ latest }} AS latest ON latest.basket = whole.rowid
{% endmacro %}

{% macro entries(sales, members, depth) %}
-- A row is a category in a basket, with the number of others there.
WITH entry AS {{ d.materialized }} (
    SELECT DISTINCT basket, slot, buyer, category
    FROM {{ sales }} AS sale
    JOIN (SELECT id, category FROM {{ members }} WHERE depth = {{ depth }}) AS member USING (id)
)
SELECT basket, slot, buyer, category, neighbours
FROM entry
JOIN (SELECT basket, CAST(count(*) - 1 AS INTEGER) AS neighbours FROM entry GROUP BY basket) AS sized USING (basket)
{% endmacro %}

{% macro together(entries, share) %}
-- A row is a pair of categories, with its baskets and customers.
SELECT one.category AS c1, other.category AS c2, count(*) AS count, {{ customers(slots_of("one.slot")) }} AS customers
FROM {{ entries }} AS one
JOIN {{ entries }} AS other ON other.basket = one.basket AND other.category < one.category{{ in_share(share, "one.category") }}
GROUP BY one.category, other.category
HAVING count(*) >= {{ LEAST_CUSTOMERS }}
{% endmacro %}

{% macro pairs(together, entries, baskets) %}
-- A row is a pair of categories that passes the test of partners.
WITH category AS {{ d.materialized }} (
    SELECT category, count(*) AS count, CAST(sum(neighbours) AS BIGINT) AS neighbours FROM {{ entries }} GROUP BY category
),
compared AS (
    SELECT
        c1, c2, together.count, customers, one.count AS count_1, other.count AS count_2,
        {{ by_chance("one", "other", d.literal(baskets), "(SELECT CAST(sum(neighbours) AS BIGINT) FROM category)") }} AS expected
    FROM {{ together }} AS together
    JOIN category AS one ON one.category = c1
    JOIN category AS other ON other.category = c2
)
SELECT c1, c2, count, count_1, count_2, {{ d.as_double("count") }} * {{ baskets }} / count_1 / count_2 AS lift
FROM compared
WHERE {{ is_proven("count", "expected", "customers") }}
{% endmacro %}

{% macro partners(pairs, entries, least_t, most) %}
-- A row is one of a category's strongest partners. The pair must also be commoner than its buyers' own tastes explain:
-- cigarettes and beer share households more than trips.
WITH taste AS {{ d.materialized }} (
    SELECT buyer, category, CAST(sum(neighbours) AS BIGINT) AS neighbours FROM {{ entries }} WHERE neighbours > 0 GROUP BY buyer, category
),
usual AS (
    SELECT c1, c2, {{ d.round("sum(%s * other.neighbours / total)" % d.as_double("one.neighbours"), 6) }} AS usual_count
    FROM taste AS one
    JOIN (SELECT buyer, CAST(sum(neighbours) AS BIGINT) AS total FROM taste GROUP BY buyer) AS whole ON whole.buyer = one.buyer
    JOIN {{ pairs }} AS pair ON one.category = CASE WHEN count_1 < count_2 THEN c1 ELSE c2 END
    JOIN taste AS other ON other.buyer = one.buyer AND other.category = CASE WHEN count_1 < count_2 THEN c2 ELSE c1 END
    GROUP BY c1, c2
),
holding AS {{ d.materialized }} (
    SELECT * FROM {{ pairs }} AS pair JOIN usual USING (c1, c2) WHERE count >= usual_count + {{ least_t }} * sqrt(usual_count)
),
directed AS (
    SELECT c1 AS category, c2 AS partner, count, lift, {{ strength("count", "count_1", "count_2") }} AS strength FROM holding
    UNION ALL
    SELECT c2, c1, count, lift, {{ strength("count", "count_2", "count_1") }} FROM holding
)
SELECT category, partner, count, lift, place
FROM (SELECT *, row_number() OVER (PARTITION BY category ORDER BY strength DESC, partner) AS place FROM directed) AS ranked
WHERE place <= {{ most }}
{% endmacro %}

{% macro borrowed(partners, members, sales, judged, stopped, baskets, most_expected) %}
-- A row is a product and the best-seller of a partner of its category: of the narrowest category that gives it any.
WITH best_seller AS (
    SELECT category AS partner, code, count
    FROM (
        SELECT category, code, count, row_number() OVER (PARTITION BY category ORDER BY lately DESC, code) AS place
        FROM {{ members }} AS member
        JOIN (SELECT id, count(*) AS lately FROM {{ sales }} GROUP BY id) AS sold USING (id)
{% if stopped %}
        WHERE code NOT IN (SELECT item FROM {{ stopped }})
{% endif %}
    ) AS ranked
    WHERE place = 1
),
offered AS (
    SELECT product.code AS item, best_seller.code AS related, level, depth, place, pair.count, lift
    FROM {{ members }} AS product
    JOIN {{ partners }} AS pair USING (category)
    JOIN best_seller USING (partner)
    -- Two products that sell so well would have shown it themselves.
    WHERE lift * product.count * best_seller.count < {{ most_expected * baskets }}
{% if judged %}
{% for lhs, rhs in (("product", "best_seller"), ("best_seller", "product")) %}
        AND NOT EXISTS (SELECT 1 FROM {{ judged }} AS rule WHERE lhs = {{ lhs | sql }}.code AND rhs = {{ rhs | sql }}.code)
{% endfor %}
{% endif %}
)
SELECT item, related, level, place, count, lift
FROM offered
JOIN (SELECT item, min(depth) AS depth FROM offered GROUP BY item) AS narrowest USING (item, depth)
{% endmacro %}
