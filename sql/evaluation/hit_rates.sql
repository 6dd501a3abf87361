-- The one row compares rules with best-sellers. The margin is half the 95 % interval of the difference, cart by cart.
SELECT
    count(*) AS carts,
    CAST(coalesce(sum(rules.hit), 0) AS BIGINT) AS hits,
    CAST(coalesce(sum(best_sellers.hit), 0) AS BIGINT) AS best_seller_hits,
    avg(CAST(rules.hit AS {{ d.double }})) AS hit_rate,
    avg(CAST(best_sellers.hit AS {{ d.double }})) AS best_seller_hit_rate,
    {{ d.round("1.96 * stddev_samp(rules.hit - best_sellers.hit) / sqrt(count(*))", 6) }} AS gain_margin
FROM {{ rule_hits }} AS rules
JOIN {{ best_seller_hits }} AS best_sellers USING (cart)
