{# `products` is the result of products.sql, and `switching` that of switching.sql. #}

{% macro rivals(switching, products) %}
-- A row is a product and one that seems able to replace it, in the columns by which variants are found.
SELECT DISTINCT own.item AS lhs, other.item AS rhs, own.code AS lhs_codes, other.code AS rhs_codes
FROM {{ switching }} AS flow
JOIN {{ products }} AS own ON own.product = flow.product
JOIN {{ products }} AS other ON other.product = flow.to_product
WHERE can_replace
{% endmacro %}

{% macro no_variants(rivals, variants) %}
-- A row is a pair of those that are not variants of one product, and so may be complements.
SELECT lhs, rhs
FROM {{ rivals }} AS rival
WHERE NOT EXISTS (SELECT 1 FROM {{ variants }} AS variant WHERE variant.lhs_codes = rival.lhs_codes AND variant.rhs_codes = rival.rhs_codes)
{% endmacro %}

{% macro without_complements(switching, products, trusted) %}
-- A row is one of `switching`. Neither product of a trusted rule can replace the other.
SELECT flow.product, to_product, rank, share, shared_buyers, can_replace AND pair.lhs_codes IS NULL AS can_replace
FROM {{ switching }} AS flow
JOIN {{ products }} AS own ON own.product = flow.product
JOIN {{ products }} AS other ON other.product = flow.to_product
LEFT JOIN (SELECT lhs_codes, rhs_codes FROM {{ trusted }} UNION SELECT rhs_codes, lhs_codes FROM {{ trusted }}) AS pair
    ON pair.lhs_codes = own.code AND pair.rhs_codes = other.code
{% endmacro %}

{% macro small_sellers(products) %}
{# A row is the id of a product that is small in some reviewed category. #}
(SELECT DISTINCT item AS id FROM {{ products }} WHERE is_small)
{% endmacro %}

{% macro stored(categories, products, switching, trusted, limits) %}
-- A row is a product of a reviewed category, with its replacement, its best complement, and whether it could go.
WITH complement AS {{ d.materialized }} (
{% if trusted %}
    SELECT
        lhs_codes AS code, rhs_codes AS complement, coalesce(rhs_labels, rhs_codes) AS complement_label, extra_revenue,
        sum(extra_revenue) OVER (PARTITION BY lhs_codes) AS at_stake,
        row_number() OVER (PARTITION BY lhs_codes ORDER BY extra_revenue DESC NULLS LAST, extra_baskets DESC, rhs_codes) AS choice
    FROM {{ trusted }}
    WHERE relation = 'complement'
{% else %}
    SELECT code, code AS complement, label AS complement_label, revenue AS extra_revenue, revenue AS at_stake, 1 AS choice
    FROM {{ products }}
    WHERE FALSE
{% endif %}
),
-- What was stopped cannot replace a product.
replacement AS {{ d.materialized }} (
    SELECT *
    FROM (
        SELECT
            flow.product, to_product, other.code AS replacement, other.label AS replacement_label, share, shared_buyers,
            row_number() OVER (PARTITION BY flow.product ORDER BY rank) AS choice
        FROM {{ switching }} AS flow
        JOIN {{ products }} AS other ON other.product = flow.to_product
        WHERE can_replace AND other.status <> 'stopped'
    ) AS ranked
    WHERE choice = 1
),
replaceable AS {{ d.materialized }} (
    SELECT product, to_product, place
    FROM {{ products }} AS own
    JOIN replacement USING (product)
    WHERE is_small AND share >= {{ limits.least_share }}
        AND exclusive_buyers <= {{ limits.most_exclusive }} * buyers AND loyalty <= {{ limits.most_loyalty }}
        AND NOT EXISTS (SELECT 1 FROM complement WHERE complement.code = own.code AND at_stake > own.revenue)
),
-- Where a product and its replacement could both go, the better seller stays.
staying AS (
    SELECT DISTINCT CASE WHEN own.place > other.place THEN own.product ELSE other.product END AS product
    FROM replaceable AS own
    JOIN replaceable AS other ON other.product = own.to_product
)
SELECT
    name AS category, own.code AS item, label, baskets, revenue, buyers, exclusive_buyers, loyalty, first_day, last_day, status,
    is_small, replaceable.product IS NOT NULL AND staying.product IS NULL AS is_candidate,
    replacement, replacement_label, share AS replacement_share, shared_buyers AS replacement_buyers,
    complement, complement_label, complement_revenue
FROM {{ products }} AS own
JOIN {{ categories.table }} AS listed ON listed.id = own.category
LEFT JOIN replacement ON replacement.product = own.product
LEFT JOIN replaceable ON replaceable.product = own.product
LEFT JOIN staying ON staying.product = own.product
LEFT JOIN (SELECT code, complement, complement_label, extra_revenue AS complement_revenue FROM complement WHERE choice = 1) AS best
    ON best.code = own.code
{% endmacro %}

{% macro stored_switching(categories, switching) %}
-- A row is a product and one of the places to which its buyers' other purchases go, by their codes.
SELECT name AS category, own.code AS item, other.code AS to_item, rank, share, shared_buyers, can_replace
FROM {{ switching }} AS flow
JOIN {{ categories.products }} AS own ON own.product = flow.product
JOIN {{ categories.products }} AS other ON other.product = flow.to_product
JOIN {{ categories.table }} AS listed ON listed.id = own.category
{% endmacro %}

{% macro totals(assortment) %}
-- The one row counts the products, the small sellers and the candidates to delist.
SELECT count(*) AS products, count(CASE WHEN is_small THEN 1 END) AS small_sellers, count(CASE WHEN is_candidate THEN 1 END) AS candidates
FROM {{ assortment }}
{% endmacro %}
