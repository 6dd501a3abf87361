-- basket mine --table sales --min-count 15 --min-confidence 0.3 --max-length 3

BEGIN ISOLATION LEVEL REPEATABLE READ;

-- A row is a table or view that the user can name, those on the search path first.
SELECT
    current_database() AS catalog,
    nspname AS schema,
    relname AS name,
    relkind IN ('r', 'p', 'm') AS stored,
    TRUE AS in_reach,
    pg_table_is_visible(pg_class.oid) AS on_path,
    bool_or(relname = 'basket_version') OVER (PARTITION BY nspname) AS results
FROM pg_class
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema')
    AND NOT pg_is_other_temp_schema(relnamespace) AND NOT starts_with(relname, 'basket_work_')
ORDER BY on_path DESC, nspname, relname;

-- No row: only the columns are asked for.
SELECT * FROM "shop"."public"."sales" AS described LIMIT 0;

-- A row is a table or view that the user can name, those on the search path first.
SELECT
    current_database() AS catalog,
    nspname AS schema,
    relname AS name,
    relkind IN ('r', 'p', 'm') AS stored,
    TRUE AS in_reach,
    pg_table_is_visible(pg_class.oid) AS on_path,
    bool_or(relname = 'basket_version') OVER (PARTITION BY nspname) AS results
FROM pg_class
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema')
    AND NOT pg_is_other_temp_schema(relnamespace) AND NOT starts_with(relname, 'basket_work_')
ORDER BY on_path DESC, nspname, relname;

-- A row is a table or view that the user can name, those on the search path first.
SELECT
    current_database() AS catalog,
    nspname AS schema,
    relname AS name,
    relkind IN ('r', 'p', 'm') AS stored,
    TRUE AS in_reach,
    pg_table_is_visible(pg_class.oid) AS on_path,
    bool_or(relname = 'basket_version') OVER (PARTITION BY nspname) AS results
FROM pg_class
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema')
    AND NOT pg_is_other_temp_schema(relnamespace) AND NOT starts_with(relname, 'basket_work_')
ORDER BY on_path DESC, nspname, relname;

-- No row: only the columns are asked for.
SELECT * FROM "shop"."public"."sales" AS described LIMIT 0;

CREATE TEMP TABLE basket_work_1_first_rows AS
-- A row is one of the first of the user's.
SELECT "order_id", "sku", "quantity", "price", "customer_id", "order_time"
FROM "shop"."public"."sales" AS line
LIMIT 10000;

ANALYZE basket_work_1_first_rows;

-- The one row counts the rows, and those whose value in a column is of some kind.
SELECT
    count(*) AS row_count,
    count("line"."order_id") AS count_1,
    count(CASE WHEN NOT ((CAST("line"."sku" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."sku" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."sku" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."sku" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."sku" AS TEXT) COLLATE "C") END) AS count_2,
    count("line"."quantity") AS count_3,
    count(CASE WHEN NOT ((CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") IS NULL OR (((CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") < '!' OR (CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") > '~') AND (CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") END) AS count_4,
    count(CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END) AS count_5,
    count("line"."order_time") AS count_6
FROM basket_work_1_first_rows AS line;

-- The one row counts the groups of rows with one key, by what they hold in each column.
WITH grouped AS (
    SELECT
        count(*) AS row_count,
        count(CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END) AS filled_1,
        min(CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END) AS least_1,
        max(CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END) AS most_1,
        count("line"."order_time") AS filled_2,
        min("line"."order_time") AS least_2,
        max("line"."order_time") AS most_2
    FROM basket_work_1_first_rows AS line
    WHERE "line"."order_id" IS NOT NULL
    GROUP BY "line"."order_id"
)
SELECT
    count(*) AS group_count,
    count(CASE WHEN row_count > 1 THEN 1 END) AS with_several,
    count(least_1) AS known_1,
    count(CASE WHEN filled_1 BETWEEN 1 AND row_count - 1 THEN 1 END) AS partly_1,
    count(CASE WHEN least_1 < most_1 THEN 1 END) AS varying_1,
    count(DISTINCT least_1) AS values_1,
    count(least_2) AS known_2,
    count(CASE WHEN filled_2 BETWEEN 1 AND row_count - 1 THEN 1 END) AS partly_2,
    count(CASE WHEN least_2 < most_2 THEN 1 END) AS varying_2,
    count(DISTINCT least_2) AS values_2
FROM grouped;

-- A row is a value that is there but cannot be read as a number or date.
SELECT (CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") AS value
FROM "shop"."public"."sales" AS line
WHERE CASE WHEN CASE WHEN abs("line"."price") < 1e12 THEN CAST("line"."price" AS NUMERIC(19, 6)) END IS NULL
    THEN CASE WHEN NOT ((CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") IS NULL OR (((CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") < '!' OR (CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") > '~') AND (CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") END IS NOT NULL
END
LIMIT 1;

-- The one row counts the basket ids, and those that were sold under in several stores or on days apart.
WITH line AS (
    SELECT
        -- A refund may come under the id of its order, at any later time.
CASE WHEN CAST("line"."quantity" AS FLOAT8) > 0 THEN CAST("line"."order_time" AS TIMESTAMP) END AS time,
        "line"."order_id" AS basket
    FROM "shop"."public"."sales" AS line
),
baskets AS (
    SELECT
        min(time) AS first_sold,
        max(time) AS last_sold,
        basket
    FROM line
    WHERE NOT basket IS NULL
    GROUP BY basket
)
SELECT
    count(CASE WHEN last_sold > first_sold + INTERVAL '18' HOUR THEN 1 END) AS over_a_day,
    count(CASE WHEN last_sold > first_sold + INTERVAL '7' DAY THEN 1 END) AS over_a_week,
    min(CASE WHEN last_sold > first_sold + INTERVAL '18' HOUR THEN (CAST(basket AS TEXT) COLLATE "C") END) AS example,
    count(*) AS baskets
FROM baskets;

-- The one row counts the quantities that are barcodes, with an example.
SELECT count(*) AS lines, min((CAST("line"."quantity" AS TEXT) COLLATE "C")) AS example
FROM "shop"."public"."sales" AS line
WHERE (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300);

CREATE TEMP TABLE basket_work_2_codes AS
-- A row is an item code. Ids count up from the one on most lines; blank codes have none.
WITH spellings AS (
    SELECT item_key, count(*) AS lines, count(*) FILTER (WHERE NOT has_basket) AS without_basket
    FROM (
    SELECT
        "line"."order_id" AS basket_1,
        NOT ("line"."order_id" IS NULL) AS has_basket,
        CASE WHEN (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300) THEN CAST(sign(CAST("line"."quantity" AS FLOAT8)) AS INTEGER) ELSE "line"."quantity" END AS quantity,
        CAST(CASE WHEN abs("line"."price") < 1e12 THEN CAST("line"."price" AS NUMERIC(19, 6)) END AS FLOAT8) * CASE WHEN NOT (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300) THEN "line"."quantity" END AS amount,
        CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END AS customer,
        CAST("line"."order_time" AS TIMESTAMP) AS time,
        (CAST("line"."sku" AS TEXT) COLLATE "C") AS item_key,
        CASE WHEN NOT ((CAST("line"."sku" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."sku" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."sku" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."sku" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."sku" AS TEXT) COLLATE "C") END AS item
    FROM "shop"."public"."sales" AS line
) AS line
    GROUP BY item_key
),
codes AS (
    SELECT
        item_key,
        (CAST(item_key AS TEXT) COLLATE "C") AS code,
        CAST(sum(lines) AS BIGINT) AS lines,
        CAST(sum(without_basket) AS BIGINT) AS without_basket
    FROM spellings
    GROUP BY item_key
)
SELECT
    CASE WHEN NOT (code IS NULL OR ((code < '!' OR code > '~') AND code ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN
        CAST(row_number() OVER (ORDER BY (code IS NULL OR ((code < '!' OR code > '~') AND code ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')), lines DESC, code) - 1 AS INTEGER)
    END AS id,
    'product' AS kind,
    *
FROM codes;

ANALYZE basket_work_2_codes;

-- The one row counts the lines, and those without a basket or an item.
SELECT
    coalesce(sum(codes.lines), 0) AS lines,
    coalesce(sum(without_basket), 0) AS no_basket,
    coalesce(sum(codes.lines - without_basket) FILTER (WHERE id IS NULL), 0) AS no_item,
    count(id) AS codes,
    min(code) FILTER (WHERE strpos(code, chr(31)) > 0) AS with_separator
FROM basket_work_2_codes AS codes;

CREATE TEMP TABLE basket_work_3_baskets AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a basket: its distinct items by id, commonest first, with the number of its products and their lines.
WITH coded AS (
    SELECT
        basket_1, code.id,
quantity
    FROM (
    SELECT
        "line"."order_id" AS basket_1,
        NOT ("line"."order_id" IS NULL) AS has_basket,
        CASE WHEN (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300) THEN CAST(sign(CAST("line"."quantity" AS FLOAT8)) AS INTEGER) ELSE "line"."quantity" END AS quantity,
        CAST(CASE WHEN abs("line"."price") < 1e12 THEN CAST("line"."price" AS NUMERIC(19, 6)) END AS FLOAT8) * CASE WHEN NOT (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300) THEN "line"."quantity" END AS amount,
        CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END AS customer,
        CAST("line"."order_time" AS TIMESTAMP) AS time,
        (CAST("line"."sku" AS TEXT) COLLATE "C") AS item_key,
        CASE WHEN NOT ((CAST("line"."sku" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."sku" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."sku" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."sku" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."sku" AS TEXT) COLLATE "C") END AS item
    FROM "shop"."public"."sales" AS line
) AS line
    JOIN (SELECT item_key, id FROM basket_work_2_codes WHERE id IS NOT NULL) AS code USING (item_key)
    WHERE TRUE
),
bought AS (
    SELECT basket_1, id, count(quantity) AS lines
    FROM coded
    GROUP BY basket_1, id
    HAVING sum(quantity) > 0
)
SELECT
    basket_1, array_agg(id ORDER BY id) AS items, CAST(count(held.lines) AS INTEGER) AS products, CAST(sum(held.lines) AS INTEGER) AS lines
FROM (
    SELECT * FROM bought
) AS held
GROUP BY basket_1
) AS unnumbered;

ANALYZE basket_work_3_baskets;

-- The one row counts the lines that lack only a quantity.
SELECT count(*) FROM (
    SELECT
        "line"."order_id" AS basket_1,
        NOT ("line"."order_id" IS NULL) AS has_basket,
        CASE WHEN (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300) THEN CAST(sign(CAST("line"."quantity" AS FLOAT8)) AS INTEGER) ELSE "line"."quantity" END AS quantity,
        CAST(CASE WHEN abs("line"."price") < 1e12 THEN CAST("line"."price" AS NUMERIC(19, 6)) END AS FLOAT8) * CASE WHEN NOT (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300) THEN "line"."quantity" END AS amount,
        CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END AS customer,
        CAST("line"."order_time" AS TIMESTAMP) AS time,
        (CAST("line"."sku" AS TEXT) COLLATE "C") AS item_key,
        CASE WHEN NOT ((CAST("line"."sku" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."sku" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."sku" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."sku" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."sku" AS TEXT) COLLATE "C") END AS item
    FROM "shop"."public"."sales" AS line
) AS line WHERE quantity IS NULL AND has_basket AND item IS NOT NULL;

CREATE TEMP TABLE basket_work_4_items AS
-- A row is an item. `partners` counts the commoner items beside it in all baskets: its share of pair counting.
WITH basket AS MATERIALIZED (
    SELECT items FROM basket_work_3_baskets
),
counted AS (
    -- The remainder changes nothing but tells the planner the range, so that it counts in an array.
    SELECT id % 7 AS id, count(*) AS count, CAST(sum(commoner) AS BIGINT) AS partners
    FROM (SELECT unnest(items) AS id, generate_series(0, cardinality(items) - 1) AS commoner FROM basket) AS entry
    GROUP BY 1
),
named AS (
    SELECT
        id, code, kind, count, partners,
        CAST(NULL AS TEXT) AS label
    FROM counted
    JOIN (SELECT id, code, kind FROM basket_work_2_codes) AS name USING (id)
)
SELECT
    CAST(id AS INTEGER) AS id, code, kind, count, partners,
    label
FROM named;

ANALYZE basket_work_4_items;

-- A row is a basket length, longest first.
SELECT cardinality(items) AS length, count(*) AS baskets, sum(products) AS products, sum(lines) AS lines
FROM basket_work_3_baskets
GROUP BY length
ORDER BY length DESC;

CREATE TEMP TABLE basket_work_5_purchases AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is an item on an invoice, net of that invoice's other lines for it. `value` is money, or failing that units.
SELECT
    basket_1, item_key, customer,
min(time) AS sold_at,
sum(CASE WHEN abs(CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END) < 1e12 THEN CAST(CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END AS NUMERIC(19, 6)) END) AS value,
    sum(quantity) > 0 AS bought
FROM (
    SELECT
        "line"."order_id" AS basket_1,
        NOT ("line"."order_id" IS NULL) AS has_basket,
        CASE WHEN (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300) THEN CAST(sign(CAST("line"."quantity" AS FLOAT8)) AS INTEGER) ELSE "line"."quantity" END AS quantity,
        CAST(CASE WHEN abs("line"."price") < 1e12 THEN CAST("line"."price" AS NUMERIC(19, 6)) END AS FLOAT8) * CASE WHEN NOT (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300) THEN "line"."quantity" END AS amount,
        CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END AS customer,
        CAST("line"."order_time" AS TIMESTAMP) AS time,
        (CAST("line"."sku" AS TEXT) COLLATE "C") AS item_key,
        CASE WHEN NOT ((CAST("line"."sku" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."sku" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."sku" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."sku" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."sku" AS TEXT) COLLATE "C") END AS item
    FROM "shop"."public"."sales" AS line
) AS line
WHERE has_basket AND item IS NOT NULL AND quantity IS NOT NULL
GROUP BY basket_1, item_key, customer
) AS unnumbered;

ANALYZE basket_work_5_purchases;

COMMIT;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

CREATE TEMP TABLE basket_work_6_level_1 AS
-- A row is a frequent item. `sort_rank` is its rank in bytewise order, in which names are joined.
SELECT
    CAST(id AS BIGINT) AS id, id AS i1, count, count < 900 AS generator, code AS codes, label AS labels,
    CAST(row_number() OVER (ORDER BY code) AS INTEGER) AS sort_rank, partners
FROM basket_work_4_items
WHERE count >= 15;

ANALYZE basket_work_6_level_1;

-- A row is a band of frequent items with neighbouring ids: the statistics that plan pair counting.
SELECT max(i1) + 1 AS stop, count(*) AS items, sum(count) AS count, sum(partners) AS partners
FROM basket_work_6_level_1
GROUP BY i1 / 1
ORDER BY stop;

CREATE TEMP TABLE basket_work_7_from_lists AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a pair that may be frequent, with its count in the short baskets. This batch: i1 from 0 to 6.
WITH short_baskets AS MATERIALIZED (
    SELECT items
    FROM basket_work_3_baskets
    WHERE cardinality(items) > 1
),
-- A pair's slot is its number in the triangle of all pairs: the sum of the numbers below i1, plus i2.
entries AS (
    SELECT
        CAST(CAST(item AS BIGINT) * (item - 1) / 2 - 0 AS INTEGER) AS first_slot,
        items[:commoner] AS partners
    FROM (SELECT items, unnest(items) AS item, generate_series(0, cardinality(items) - 1) AS commoner FROM short_baskets) AS entry
    WHERE item >= 1 AND item < 7
    ORDER BY first_slot OFFSET 0
),
occurrences AS (
    SELECT first_slot + partner AS slot FROM (SELECT first_slot, unnest(partners) AS partner FROM entries) AS occurrence
),
counted AS (
    SELECT slot, count(*) AS count
    FROM occurrences
    GROUP BY 1
    HAVING count(*) >= 15
),
short_pairs AS (
    SELECT i1, CAST(CAST(slot AS BIGINT) + 0 - CAST(i1 AS BIGINT) * (i1 - 1) / 2 AS INTEGER) AS i2, count
    FROM (SELECT *, CAST(floor((1 + sqrt(1 + 8 * (CAST(slot AS BIGINT) + 0))) / 2) AS INTEGER) AS i1 FROM counted) AS rooted
)
SELECT * FROM short_pairs
) AS unnumbered;

ANALYZE basket_work_7_from_lists;

CREATE TEMP TABLE basket_work_8_frequent AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a frequent pair.
SELECT *
FROM (
    SELECT i1, i2, count FROM basket_work_7_from_lists AS pair
) AS pair
WHERE count >= 15 AND i1 IN (SELECT i1 FROM basket_work_6_level_1) AND i2 IN (SELECT i1 FROM basket_work_6_level_1)
) AS unnumbered;

ANALYZE basket_work_8_frequent;

DROP TABLE IF EXISTS pg_temp.basket_work_7_from_lists;

CREATE TEMP TABLE basket_work_9_level_2 AS
-- A row is a frequent pair, in the form of all later levels. s1 and s2 are the subsets without i1 and without i2.
SELECT
    7 + pair.rowid AS id,
    pair.i1, pair.i2, commoner.id AS s1, rarer.id AS s2,
    pair.count,
    pair.count < least(rarer.count, commoner.count) AS generator,
    CASE WHEN rarer.sort_rank < commoner.sort_rank
        THEN rarer.codes || chr(31) || commoner.codes
        ELSE commoner.codes || chr(31) || rarer.codes
    END AS codes,
    CASE WHEN rarer.sort_rank < commoner.sort_rank
        THEN rarer.labels || chr(31) || commoner.labels
        ELSE commoner.labels || chr(31) || rarer.labels
    END AS labels,
    CASE WHEN rarer.sort_rank < commoner.sort_rank THEN pair.i2 ELSE pair.i1 END AS last_item,
    greatest(rarer.sort_rank, commoner.sort_rank) AS sort_rank
FROM basket_work_8_frequent AS pair
JOIN basket_work_6_level_1 AS rarer ON rarer.i1 = pair.i1
JOIN basket_work_6_level_1 AS commoner ON commoner.i1 = pair.i2;

ANALYZE basket_work_9_level_2;

CREATE TEMP TABLE basket_work_10_candidates AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a candidate of size 3: two itemsets that differ in their last item, all of whose subsets are frequent.
-- s<p> is the subset without position p. If some subset is no generator, the count is that of the rarest subset.
WITH parent AS MATERIALIZED (
    SELECT id, i1, i2, s1, s2, count, generator, last_item, sort_rank
    FROM basket_work_9_level_2
)
SELECT
    parent.i1, parent.i2, sibling.i2 AS i3,
without_1.id AS s1, sibling.id AS s2, parent.id AS s3,
    least(parent.count, sibling.count, without_1.count) AS ceiling,
    parent.generator AND sibling.generator AND without_1.generator AS needs_count,
    CASE WHEN parent.sort_rank > sibling.sort_rank THEN parent.last_item ELSE sibling.last_item END AS last_item,
    greatest(parent.sort_rank, sibling.sort_rank) AS sort_rank
FROM parent
JOIN basket_work_9_level_2 AS sibling ON sibling.s2 = parent.s2 AND sibling.i2 < parent.i2
JOIN basket_work_9_level_2 AS without_1
    ON without_1.s2 * 7 + without_1.i2 = parent.s1 * 7 + sibling.i2
) AS unnumbered;

ANALYZE basket_work_10_candidates;

-- The one row sums up the candidates that need counting: the statistics that choose between kinds of bitmaps.
WITH roots AS (
    SELECT i1, count(*) AS candidates, count(DISTINCT s3) AS parents
    FROM basket_work_10_candidates
    WHERE needs_count
    GROUP BY i1
)
SELECT
    coalesce(sum(candidates), 0) AS candidates,
    coalesce(sum(parents), 0) AS parents,
    coalesce(sum(roots.candidates * count), 0) AS candidate_baskets,
    coalesce(sum(count), 0) AS root_lines,
    coalesce(sum(partners), 0) AS root_partners,
    (SELECT coalesce(sum(count), 0) FROM basket_work_9_level_2 WHERE i1 IN (SELECT i1 FROM roots)) AS root_pairs
FROM roots
JOIN basket_work_6_level_1 USING (i1);

CREATE TEMP TABLE basket_work_11_wanted_bitmaps AS
-- A row is an item or a pair that gets a bitmap: all that these itemsets, and so all later candidates, are made of.
SELECT CAST(item AS BIGINT) AS bitmap_id
FROM (SELECT DISTINCT unnest(ARRAY[i1, i2, i3]) AS item FROM basket_work_10_candidates AS itemset) AS part;

ANALYZE basket_work_11_wanted_bitmaps;

CREATE TEMP TABLE basket_work_12_global_bitmaps AS
-- A row is a block of an item's bitmap, which has a bit for each basket. Empty blocks are left out.
-- Read through a materialised CTE, a small table keeps all cores busy.
WITH basket AS (
    SELECT items, CAST(rowid / 252 AS INTEGER) AS block, CAST(rowid % 252 AS INTEGER) AS bit_offset
    FROM basket_work_3_baskets AS basket
    WHERE cardinality(items) >= 3
),
basket_bit AS (
    SELECT items, block, set_bit(CAST(B'0' AS BIT(252)), CAST(bit_offset AS INTEGER), 1) AS w0
    FROM (SELECT *, CAST(bit_offset / 63 AS INTEGER) AS word, set_bit(CAST(B'0' AS BIT(63)), CAST(bit_offset % 63 AS INTEGER), 1) AS mask FROM basket) AS masked
),
item_bit AS (
    SELECT CAST(item AS BIGINT) AS bitmap_id, block, w0
    FROM (SELECT unnest(items) AS item, block, w0 FROM basket_bit) AS entry
)
SELECT block, bitmap_id, bit_or(w0) AS w0
FROM item_bit
JOIN basket_work_11_wanted_bitmaps AS wanted USING (bitmap_id)
GROUP BY block, bitmap_id;

ANALYZE basket_work_12_global_bitmaps;

CREATE TEMP TABLE basket_work_13_candidates AS
-- A row is a candidate of size 3 with its count: the bits that its parent's bitmap shares with its last item's.
WITH bitmap AS NOT MATERIALIZED (
    SELECT * FROM basket_work_12_global_bitmaps
),
candidate AS NOT MATERIALIZED (
    SELECT rowid AS candidate, s3 AS parent, i1, i2, i3, CAST(i3 AS BIGINT) AS last_id
    FROM basket_work_10_candidates
    WHERE needs_count
),
parent AS (
    SELECT DISTINCT parent, i1, i2 FROM candidate
),
parent_bitmap AS (
    SELECT parent, block, bit_and(w0) AS w0
    FROM bitmap
    JOIN (SELECT parent, i1, unnest(ARRAY[i1, i2]) AS item FROM parent) AS member
        ON bitmap_id = CAST(item AS BIGINT)
    GROUP BY parent, block
    HAVING count(*) = 2
),
shared_bits AS (
    SELECT candidate.candidate, CAST(bit_count(parent_bitmap.w0 & last.w0) AS INTEGER) AS count
    FROM parent_bitmap
    JOIN candidate USING (parent)
    JOIN (SELECT * FROM bitmap WHERE bitmap_id IN (SELECT last_id FROM candidate)) AS last
        ON last.bitmap_id * 4 + last.block = last_id * 4 + parent_bitmap.block
)
SELECT candidate, CAST(sum(count) AS BIGINT) AS count
FROM shared_bits
GROUP BY candidate
HAVING sum(shared_bits.count) >= 15;

ANALYZE basket_work_13_candidates;

CREATE TEMP TABLE basket_work_14_level AS
-- A row is a frequent itemset of size 3. Its name is that of a subset plus the item that sorts last.
WITH frequent AS (
    SELECT
        28 + candidate.rowid AS id,
        candidate.*,
        CASE WHEN needs_count THEN counts.count ELSE ceiling END AS basket_count,
        CASE last_item WHEN i1 THEN s1 WHEN i2 THEN s2 WHEN i3 THEN s3 END AS stem
    FROM basket_work_10_candidates AS candidate
    LEFT JOIN (SELECT * FROM basket_work_13_candidates WHERE count >= 15) AS counts ON counts.candidate = candidate.rowid
    WHERE NOT needs_count OR counts.count IS NOT NULL
)
SELECT
    frequent.id,
    frequent.i1, frequent.i2, frequent.i3,
frequent.s1, frequent.s2, frequent.s3,
    basket_count AS count,
    basket_count < ceiling AS generator,
    stem.codes || chr(31) || item.codes AS codes,
    stem.labels || chr(31) || item.labels AS labels,
    frequent.last_item,
    frequent.sort_rank
FROM frequent
JOIN basket_work_9_level_2 AS stem ON stem.id = frequent.stem
JOIN basket_work_6_level_1 AS item ON item.i1 = frequent.last_item;

ANALYZE basket_work_14_level;

DROP TABLE IF EXISTS pg_temp.basket_work_10_candidates, pg_temp.basket_work_13_candidates;

CREATE TEMP TABLE basket_work_15_candidates AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a candidate of size 4: two itemsets that differ in their last item, all of whose subsets are frequent.
-- s<p> is the subset without position p. If some subset is no generator, the count is that of the rarest subset.
WITH parent AS MATERIALIZED (
    SELECT id, i1, i2, i3, s1, s2, s3, count, generator, last_item, sort_rank
    FROM basket_work_14_level
)
SELECT
    parent.i1, parent.i2, parent.i3, sibling.i3 AS i4,
without_1.id AS s1, without_2.id AS s2, sibling.id AS s3, parent.id AS s4,
    least(parent.count, sibling.count, without_1.count, without_2.count) AS ceiling,
    parent.generator AND sibling.generator AND without_1.generator AND without_2.generator AS needs_count,
    CASE WHEN parent.sort_rank > sibling.sort_rank THEN parent.last_item ELSE sibling.last_item END AS last_item,
    greatest(parent.sort_rank, sibling.sort_rank) AS sort_rank
FROM parent
JOIN basket_work_14_level AS sibling ON sibling.s3 = parent.s3 AND sibling.i3 < parent.i3
JOIN basket_work_14_level AS without_1
    ON without_1.s3 * 7 + without_1.i3 = parent.s1 * 7 + sibling.i3
JOIN basket_work_14_level AS without_2
    ON without_2.s3 * 7 + without_2.i3 = parent.s2 * 7 + sibling.i3
LIMIT 1
) AS unnumbered;

ANALYZE basket_work_15_candidates;

DROP TABLE IF EXISTS pg_temp.basket_work_12_global_bitmaps;

CREATE TEMP TABLE basket_work_16_rules AS
-- A row is a rule of 2 items with one on the right, the one at `position`. Its sides and the whole are itemset ids.
WITH split AS (
    SELECT id AS itemset, count, s1 AS lhs, CAST(i1 AS BIGINT) AS rhs, 1 AS position FROM basket_work_9_level_2 UNION ALL
    SELECT id AS itemset, count, s2 AS lhs, CAST(i2 AS BIGINT) AS rhs, 2 AS position FROM basket_work_9_level_2
)
SELECT split.*
FROM split
JOIN basket_work_6_level_1 AS lhs ON lhs.id = split.lhs
WHERE CAST(split.count AS BIGINT) * 10 >= CAST(lhs.count AS BIGINT) * 3;

ANALYZE basket_work_16_rules;

CREATE TEMP TABLE basket_work_17_rules AS
-- A row is a rule of 3 items with one on the right, the one at `position`. Its sides and the whole are itemset ids.
WITH split AS (
    SELECT id AS itemset, count, s1 AS lhs, CAST(i1 AS BIGINT) AS rhs, 1 AS position FROM basket_work_14_level UNION ALL
    SELECT id AS itemset, count, s2 AS lhs, CAST(i2 AS BIGINT) AS rhs, 2 AS position FROM basket_work_14_level UNION ALL
    SELECT id AS itemset, count, s3 AS lhs, CAST(i3 AS BIGINT) AS rhs, 3 AS position FROM basket_work_14_level
)
SELECT split.*
FROM split
JOIN basket_work_9_level_2 AS lhs ON lhs.id = split.lhs
WHERE CAST(split.count AS BIGINT) * 10 >= CAST(lhs.count AS BIGINT) * 3;

ANALYZE basket_work_17_rules;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

-- A row is a group of codes that differ only in letter case or outer spaces; the most bought come first.
WITH twins AS (
    SELECT array_agg(code ORDER BY code) AS codes, sum(count) AS bought
    FROM basket_work_4_items
    WHERE kind = 'product' AND replace(lower(replace(btrim(code, E'\u0020\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000') COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ') IN (
        SELECT replace(lower(replace(btrim(code, E'\u0020\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000') COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ') FROM basket_work_4_items WHERE code <> replace(lower(replace(btrim(code, E'\u0020\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000') COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ')
    )
    GROUP BY replace(lower(replace(btrim(code, E'\u0020\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000') COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ')
    HAVING count(*) > 1
)
SELECT codes, count(*) OVER () AS groups
FROM twins
ORDER BY bought DESC, codes
LIMIT 50;

-- The one row counts the items that a rule could hold, whichever of them the search has passed over.
SELECT count(*) FROM basket_work_4_items WHERE count >= 15;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

CREATE TEMP TABLE basket_work_18_keys AS
-- A row is a frequent itemset with its key, and the key of its commonest item. The empty set comes first.
-- `slots` is how much it adds to a basket's size: an attribute adds nothing.
SELECT
    CAST(-1 AS BIGINT) AS id,
    CAST(0 AS BIGINT) AS key,
    CAST(0 AS BIGINT) AS commonest,
    CAST(900 AS BIGINT) AS count,
    TRUE AS generator,
    CAST(0 AS SMALLINT) AS size,
    CAST(0 AS SMALLINT) AS slots
UNION ALL
SELECT
    id,
    hashint8extended(CAST(i1 + 1 AS BIGINT), 0),
    hashint8extended(CAST(i1 + 1 AS BIGINT), 0),
    count,
    generator,
    CAST(1 AS SMALLINT),
    CAST(1 AS SMALLINT)
FROM basket_work_6_level_1
UNION ALL
SELECT
    id,
    int8xor(hashint8extended(CAST(i1 + 1 AS BIGINT), 0), hashint8extended(CAST(i2 + 1 AS BIGINT), 0)),
    hashint8extended(CAST(i2 + 1 AS BIGINT), 0),
    count,
    generator,
    CAST(2 AS SMALLINT),
    CAST(2 AS SMALLINT)
FROM basket_work_9_level_2
UNION ALL
SELECT
    id,
    int8xor(int8xor(hashint8extended(CAST(i1 + 1 AS BIGINT), 0), hashint8extended(CAST(i2 + 1 AS BIGINT), 0)), hashint8extended(CAST(i3 + 1 AS BIGINT), 0)),
    hashint8extended(CAST(i3 + 1 AS BIGINT), 0),
    count,
    generator,
    CAST(3 AS SMALLINT),
    CAST(3 AS SMALLINT)
FROM basket_work_14_level;

ANALYZE basket_work_18_keys;

CREATE TEMP TABLE basket_work_19_promising AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a rule that is worth a closer look. It is `promising` if it may beat both chance and the rule without the
-- commonest item of its left side. A left side that is no generator has a shorter form with the same baskets.
WITH side AS NOT MATERIALIZED (SELECT * FROM basket_work_18_keys),
counted AS (
    SELECT
        rule.itemset, rule.lhs, rule.rhs, rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count,
        lhs.size AS lhs_size, lhs.slots AS lhs_slots, rhs.slots AS rhs_slots,
        lhs.key AS lhs_key, rhs.key AS rhs_key, shorter_key, shorter_count,
        (ARRAY[CAST('-7.426549072397304' AS DOUBLE PRECISION), CAST('-9.035986984831405' AS DOUBLE PRECISION)])[rule.size - 1] AS log_limit
    FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_16_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_17_rules
) AS rule
    JOIN (
        SELECT side.*, shorter.key AS shorter_key, shorter.count AS shorter_count
        FROM side
        JOIN side AS shorter ON shorter.key = int8xor(side.key, side.commonest)
    ) AS lhs ON lhs.id = rule.lhs
    JOIN (SELECT * FROM basket_work_18_keys WHERE size <= 1) AS rhs ON rhs.id = rule.rhs
),
tested AS (
    SELECT *, (CAST(count AS FLOAT8) * 900 - CAST(lhs_count AS FLOAT8) * rhs_count) * abs(CAST(count AS FLOAT8) * 900 - CAST(lhs_count AS FLOAT8) * rhs_count) * 900
        > greatest(-log_limit - 2, 0) * lhs_count * rhs_count * (900 - lhs_count) * (900 - rhs_count) AS above_chance
    FROM counted
),
compared AS (
    SELECT
        rule.*,
        above_chance AND (CAST(rule.count AS FLOAT8) * shorter_count - CAST(lhs_count AS FLOAT8) * shorter_both.count) * abs(CAST(rule.count AS FLOAT8) * shorter_count - CAST(lhs_count AS FLOAT8) * shorter_both.count) * shorter_count
        > greatest(-log_limit - 2, 0) * lhs_count * shorter_both.count * (shorter_count - lhs_count) * (shorter_count - shorter_both.count) AS promising
    FROM (SELECT * FROM tested) AS rule
    JOIN basket_work_18_keys AS shorter_both ON shorter_both.key = int8xor(shorter_key, rhs_key)
)
SELECT itemset, lhs, rhs, count, lhs_count, rhs_count, lhs_size, lhs_slots, rhs_slots, lhs_key, rhs_key, log_limit, promising
FROM compared
) AS unnumbered;

ANALYZE basket_work_19_promising;

-- The one row gives the longest left side of a rule that is worth a closer look; NULL if there is none.
SELECT max(lhs_size) FROM basket_work_19_promising;

CREATE TEMP TABLE basket_work_20_examined AS
-- A row is a rule with its items and names. It stays `promising` if it may beat each form that is one item shorter.
WITH side AS MATERIALIZED (
    SELECT id, array_remove(ARRAY[i1, i2], NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, CAST(NULL AS INTEGER) AS i2, count, codes, labels FROM basket_work_6_level_1 UNION ALL
        SELECT id, i1, i2, count, codes, labels FROM basket_work_9_level_2
    ) AS itemset
    WHERE id IN (SELECT unnest(ARRAY[lhs, rhs]) FROM basket_work_19_promising)
),
known AS NOT MATERIALIZED (SELECT key, count FROM basket_work_18_keys WHERE size < 3),
shortened AS (
    SELECT rule.rowid AS rule, rule.count, lhs_count, lhs_key, rhs_key, log_limit, unnest(side.items) AS dropped
    FROM basket_work_19_promising AS rule
    JOIN side ON side.id = rule.lhs
    WHERE promising AND lhs_size > 1
),
beaten AS (
    SELECT DISTINCT rule
    FROM shortened
    JOIN known AS shorter ON shorter.key = int8xor(lhs_key, hashint8extended(CAST(dropped + 1 AS BIGINT), 0))
    JOIN known AS shorter_both ON shorter_both.key = int8xor(shorter.key, rhs_key)
    WHERE NOT (CAST(shortened.count AS FLOAT8) * shorter.count - CAST(lhs_count AS FLOAT8) * shorter_both.count) * abs(CAST(shortened.count AS FLOAT8) * shorter.count - CAST(lhs_count AS FLOAT8) * shorter_both.count) * shorter.count
        > greatest(-log_limit - 2, 0) * lhs_count * shorter_both.count * (shorter.count - lhs_count) * (shorter.count - shorter_both.count)
),
kept AS (
    SELECT
        candidate.rowid AS rule, itemset, lhs, rhs, count, lhs_count, rhs_count, lhs_size, lhs_slots, rhs_slots,
        lhs_key, rhs_key, log_limit, promising AND beaten.rule IS NULL AS promising
    FROM basket_work_19_promising AS candidate
    LEFT JOIN beaten ON beaten.rule = candidate.rowid
)
SELECT
    kept.*, lhs.items AS lhs_items, rhs.items AS rhs_items,
    lhs.codes AS lhs_codes, rhs.codes AS rhs_codes, lhs.labels AS lhs_labels, rhs.labels AS rhs_labels
FROM (SELECT * FROM kept) AS kept
JOIN side AS lhs ON lhs.id = kept.lhs
JOIN side AS rhs ON rhs.id = kept.rhs;

ANALYZE basket_work_20_examined;

CREATE TEMP TABLE basket_work_21_comparisons AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row compares a rule with a shorter form of it, whose left side may be empty. The rule is `proven` if it passes
-- Fisher's test within the baskets of each shorter form.
WITH known AS MATERIALIZED (SELECT id, key, count, slots FROM basket_work_18_keys WHERE size < 3),
masked AS (
    SELECT
        rule, promising, lhs, count, lhs_count, log_limit, lhs_slots, rhs_slots, rhs_key,
        hashint8extended(CAST(coalesce((lhs_items)[1], 0) + 1 AS BIGINT), 0) AS key_1,
        hashint8extended(CAST(coalesce((lhs_items)[2], 0) + 1 AS BIGINT), 0) AS key_2,
        generate_series(0, CASE WHEN promising THEN (CAST(1 AS BIGINT) << lhs_size) - 1 ELSE 1 END - 1) AS mask
    FROM (
    SELECT * FROM basket_work_20_examined
) AS examined
),
shortened AS (
    SELECT
        *,
        int8xor(key_1 * CAST((mask >> 0) & 1 AS BIGINT), int8xor(key_2 * CAST((mask >> 1) & 1 AS BIGINT), CAST(0 AS BIGINT))) AS shorter_key
    FROM masked
),
counted AS (
    SELECT
        rule.*, shorter.id AS shorter, shorter.count AS shorter_count, shorter.slots AS kept,
        shorter_both.id AS shorter_itemset, shorter_both.count AS shorter_both
    FROM shortened AS rule
    JOIN known AS shorter ON shorter.key = shorter_key
    JOIN known AS shorter_both ON shorter_both.key = int8xor(shorter_key, rhs_key)
),
bounded AS (
    SELECT
        *,
        CASE WHEN lhs_count <= 20 THEN ln(CAST(factorial(CAST(greatest(lhs_count, 0) AS INTEGER)) AS FLOAT8)) ELSE (CAST(lhs_count AS FLOAT8) + 0.5) * ln(CAST(lhs_count AS FLOAT8)) - CAST(lhs_count AS FLOAT8) + 0.9189385332046728 + (1 - (1 - 2 / (7 * CAST(lhs_count AS FLOAT8) * CAST(lhs_count AS FLOAT8))) / (30 * CAST(lhs_count AS FLOAT8) * CAST(lhs_count AS FLOAT8))) / (12 * CAST(lhs_count AS FLOAT8)) END + CASE WHEN shorter_both <= 20 THEN ln(CAST(factorial(CAST(greatest(shorter_both, 0) AS INTEGER)) AS FLOAT8)) ELSE (CAST(shorter_both AS FLOAT8) + 0.5) * ln(CAST(shorter_both AS FLOAT8)) - CAST(shorter_both AS FLOAT8) + 0.9189385332046728 + (1 - (1 - 2 / (7 * CAST(shorter_both AS FLOAT8) * CAST(shorter_both AS FLOAT8))) / (30 * CAST(shorter_both AS FLOAT8) * CAST(shorter_both AS FLOAT8))) / (12 * CAST(shorter_both AS FLOAT8)) END + CASE WHEN shorter_count - lhs_count <= 20 THEN ln(CAST(factorial(CAST(greatest(shorter_count - lhs_count, 0) AS INTEGER)) AS FLOAT8)) ELSE (CAST(shorter_count - lhs_count AS FLOAT8) + 0.5) * ln(CAST(shorter_count - lhs_count AS FLOAT8)) - CAST(shorter_count - lhs_count AS FLOAT8) + 0.9189385332046728 + (1 - (1 - 2 / (7 * CAST(shorter_count - lhs_count AS FLOAT8) * CAST(shorter_count - lhs_count AS FLOAT8))) / (30 * CAST(shorter_count - lhs_count AS FLOAT8) * CAST(shorter_count - lhs_count AS FLOAT8))) / (12 * CAST(shorter_count - lhs_count AS FLOAT8)) END + CASE WHEN shorter_count - shorter_both <= 20 THEN ln(CAST(factorial(CAST(greatest(shorter_count - shorter_both, 0) AS INTEGER)) AS FLOAT8)) ELSE (CAST(shorter_count - shorter_both AS FLOAT8) + 0.5) * ln(CAST(shorter_count - shorter_both AS FLOAT8)) - CAST(shorter_count - shorter_both AS FLOAT8) + 0.9189385332046728 + (1 - (1 - 2 / (7 * CAST(shorter_count - shorter_both AS FLOAT8) * CAST(shorter_count - shorter_both AS FLOAT8))) / (30 * CAST(shorter_count - shorter_both AS FLOAT8) * CAST(shorter_count - shorter_both AS FLOAT8))) / (12 * CAST(shorter_count - shorter_both AS FLOAT8)) END - CASE WHEN shorter_count <= 20 THEN ln(CAST(factorial(CAST(greatest(shorter_count, 0) AS INTEGER)) AS FLOAT8)) ELSE (CAST(shorter_count AS FLOAT8) + 0.5) * ln(CAST(shorter_count AS FLOAT8)) - CAST(shorter_count AS FLOAT8) + 0.9189385332046728 + (1 - (1 - 2 / (7 * CAST(shorter_count AS FLOAT8) * CAST(shorter_count AS FLOAT8))) / (30 * CAST(shorter_count AS FLOAT8) * CAST(shorter_count AS FLOAT8))) / (12 * CAST(shorter_count AS FLOAT8)) END
        - CASE WHEN count <= 20 THEN ln(CAST(factorial(CAST(greatest(count, 0) AS INTEGER)) AS FLOAT8)) ELSE (CAST(count AS FLOAT8) + 0.5) * ln(CAST(count AS FLOAT8)) - CAST(count AS FLOAT8) + 0.9189385332046728 + (1 - (1 - 2 / (7 * CAST(count AS FLOAT8) * CAST(count AS FLOAT8))) / (30 * CAST(count AS FLOAT8) * CAST(count AS FLOAT8))) / (12 * CAST(count AS FLOAT8)) END - CASE WHEN lhs_count - count <= 20 THEN ln(CAST(factorial(CAST(greatest(lhs_count - count, 0) AS INTEGER)) AS FLOAT8)) ELSE (CAST(lhs_count - count AS FLOAT8) + 0.5) * ln(CAST(lhs_count - count AS FLOAT8)) - CAST(lhs_count - count AS FLOAT8) + 0.9189385332046728 + (1 - (1 - 2 / (7 * CAST(lhs_count - count AS FLOAT8) * CAST(lhs_count - count AS FLOAT8))) / (30 * CAST(lhs_count - count AS FLOAT8) * CAST(lhs_count - count AS FLOAT8))) / (12 * CAST(lhs_count - count AS FLOAT8)) END - CASE WHEN shorter_both - count <= 20 THEN ln(CAST(factorial(CAST(greatest(shorter_both - count, 0) AS INTEGER)) AS FLOAT8)) ELSE (CAST(shorter_both - count AS FLOAT8) + 0.5) * ln(CAST(shorter_both - count AS FLOAT8)) - CAST(shorter_both - count AS FLOAT8) + 0.9189385332046728 + (1 - (1 - 2 / (7 * CAST(shorter_both - count AS FLOAT8) * CAST(shorter_both - count AS FLOAT8))) / (30 * CAST(shorter_both - count AS FLOAT8) * CAST(shorter_both - count AS FLOAT8))) / (12 * CAST(shorter_both - count AS FLOAT8)) END - CASE WHEN shorter_count - lhs_count - shorter_both + count <= 20 THEN ln(CAST(factorial(CAST(greatest(shorter_count - lhs_count - shorter_both + count, 0) AS INTEGER)) AS FLOAT8)) ELSE (CAST(shorter_count - lhs_count - shorter_both + count AS FLOAT8) + 0.5) * ln(CAST(shorter_count - lhs_count - shorter_both + count AS FLOAT8)) - CAST(shorter_count - lhs_count - shorter_both + count AS FLOAT8) + 0.9189385332046728 + (1 - (1 - 2 / (7 * CAST(shorter_count - lhs_count - shorter_both + count AS FLOAT8) * CAST(shorter_count - lhs_count - shorter_both + count AS FLOAT8))) / (30 * CAST(shorter_count - lhs_count - shorter_both + count AS FLOAT8) * CAST(shorter_count - lhs_count - shorter_both + count AS FLOAT8))) / (12 * CAST(shorter_count - lhs_count - shorter_both + count AS FLOAT8)) END AS first_term
    FROM counted
    OFFSET 0
),
tested AS (
    -- The first term of the tail is its largest, which settles nearly every test without the sum.
    SELECT
        *,
        CASE
            WHEN NOT promising OR first_term > log_limit OR count * shorter_count <= lhs_count * shorter_both THEN FALSE
            WHEN first_term + ln(lhs_count - count + 1) <= log_limit THEN TRUE
            ELSE first_term + ln((SELECT 1 + coalesce(sum(exp(greatest(log_term, -700))), 0) FROM (SELECT sum(ln(CAST(1 AS FLOAT8) * CAST(lhs_count - j AS FLOAT8) * (shorter_both - j) / (j + 1) / (shorter_count - lhs_count - shorter_both + j + 1))) OVER (ORDER BY j) AS log_term FROM generate_series(CAST(count AS BIGINT), CAST(least(lhs_count, shorter_both, count + CAST(20 + ceil(9 * sqrt((CAST(lhs_count AS FLOAT8) / (shorter_count)) * shorter_both * (1 - (CAST(lhs_count AS FLOAT8) / (shorter_count))) * (1 - (CAST(shorter_both AS FLOAT8) / (shorter_count))))) AS BIGINT)) - 1 AS BIGINT)) AS j) AS terms)) <= log_limit
        END AS passed
    FROM bounded
)
SELECT
    rule, lhs, shorter, shorter_itemset, count, lhs_count, shorter_count, shorter_both,
    kept, lhs_slots - kept AS added, rhs_slots,
    failed IS NULL AS proven
FROM tested
LEFT JOIN (SELECT DISTINCT rule AS failed FROM tested WHERE NOT passed) AS failures ON failed = rule
WHERE failed IS NULL OR mask = 0
) AS unnumbered;

ANALYZE basket_work_21_comparisons;

CREATE TEMP TABLE basket_work_22_compared_sets AS
-- A row is an itemset that a comparison needs by basket size, under a small key; that of the empty set is 0.
SELECT row_number() OVER (ORDER BY id) AS key, id, items, count
FROM (
    SELECT id, array_remove(ARRAY[i1, i2], NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, CAST(NULL AS INTEGER) AS i2, count, codes, labels FROM basket_work_6_level_1 UNION ALL
        SELECT id, i1, i2, count, codes, labels FROM basket_work_9_level_2
    ) AS itemset
    WHERE id IN (SELECT unnest(ARRAY[lhs, shorter, shorter_itemset]) FROM basket_work_21_comparisons)
) AS itemset
UNION ALL
SELECT 0, -1, array_remove(ARRAY[CAST(NULL AS INTEGER)], NULL), 900;

ANALYZE basket_work_22_compared_sets;

CREATE TEMP TABLE basket_work_23_sizes AS
-- A row is a stratum, with its number of baskets and their mean size.
SELECT stratum, CAST(sum(baskets) AS FLOAT8) AS count, (CAST(sum(products * baskets) AS FLOAT8) / (sum(baskets))) AS size
FROM (SELECT CAST(CASE WHEN products <= 10 THEN products ELSE 10 + ceil(ln((CAST(products AS FLOAT8) / (10))) / ln(1.2) - 1e-9) END AS INTEGER) AS stratum, products, count(*) AS baskets FROM basket_work_3_baskets GROUP BY 1, 2) AS counted
GROUP BY stratum;

ANALYZE basket_work_23_sizes;

-- The one row has the size of the longest itemset.
SELECT coalesce(max(cardinality(items)), 0) FROM basket_work_22_compared_sets;

CREATE TEMP TABLE basket_work_24_positions AS
-- A row is a basket with its bit in the bitmaps. No block spans two strata.
-- Baskets are numbered within chunks, so that no window holds them all.
WITH basket AS (
    SELECT rowid AS basket, rowid / 1048576 AS chunk, CAST(CASE WHEN products <= 10 THEN products ELSE 10 + ceil(ln((CAST(products AS FLOAT8) / (10))) / ln(1.2) - 1e-9) END AS INTEGER) AS stratum
    FROM basket_work_3_baskets
),
start AS (
    SELECT stratum, chunk, CAST(sum(blocks) OVER (ORDER BY stratum, chunk) - blocks AS BIGINT) * 63 AS first_bit
    FROM (SELECT stratum, chunk, count(*) / 63 + 1 AS blocks FROM basket GROUP BY stratum, chunk) AS counted
)
SELECT basket, stratum, CAST((first_bit + earlier) / 63 AS INTEGER) AS block, CAST((first_bit + earlier) % 63 AS INTEGER) AS bit_offset
FROM (SELECT *, row_number() OVER (PARTITION BY stratum, chunk ORDER BY basket) - 1 AS earlier FROM basket) AS numbered
JOIN start USING (stratum, chunk);

ANALYZE basket_work_24_positions;

CREATE TEMP TABLE basket_work_25_global_bitmaps AS
-- A row is a block of an item's bitmap, which has a bit for each basket. Empty blocks are left out.
-- Read through a materialised CTE, a small table keeps all cores busy.
WITH basket AS MATERIALIZED (
    SELECT items, stratum, block, bit_offset
    FROM basket_work_3_baskets AS basket
    JOIN basket_work_24_positions AS position ON position.basket = basket.rowid
    WHERE cardinality(items) >= 1
),
basket_bit AS (
    SELECT items, stratum, block, set_bit(CAST(B'0' AS BIT(63)), CAST(bit_offset AS INTEGER), 1) AS w0
    FROM (SELECT *, CAST(bit_offset / 63 AS INTEGER) AS word, set_bit(CAST(B'0' AS BIT(63)), CAST(bit_offset % 63 AS INTEGER), 1) AS mask FROM basket) AS masked
),
item_bit AS (
    SELECT CAST(item AS BIGINT) AS bitmap_id, stratum, block, w0
    FROM (SELECT unnest(items) AS item, stratum, block, w0 FROM basket_bit) AS entry
)
SELECT block, bitmap_id, min(stratum) AS stratum, bit_or(w0) AS w0
FROM item_bit
JOIN (SELECT DISTINCT CAST(item AS BIGINT) AS bitmap_id FROM (SELECT unnest(items) AS item FROM basket_work_22_compared_sets) AS member) AS wanted USING (bitmap_id)
GROUP BY block, bitmap_id;

ANALYZE basket_work_25_global_bitmaps;

CREATE TEMP TABLE basket_work_26_itemsets AS
-- A row counts the baskets of one stratum that hold an itemset. Counts of 0 are left out.
WITH block AS (
    SELECT
        key, b1.stratum,
        CAST(bit_count(b1.w0) AS INTEGER) AS count
    FROM (
    SELECT * FROM basket_work_25_global_bitmaps
) AS b1
    JOIN (
        SELECT key, (items)[1] AS i1
        FROM basket_work_22_compared_sets
        WHERE cardinality(items) BETWEEN 1 AND 1
    ) AS itemset ON i1 = b1.bitmap_id
    WHERE TRUE
    UNION ALL
    SELECT
        key, b1.stratum,
        CAST(bit_count(b1.w0 & b2.w0) AS INTEGER) AS count
    FROM (
    SELECT * FROM basket_work_25_global_bitmaps
) AS b1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2
        FROM basket_work_22_compared_sets
        WHERE cardinality(items) BETWEEN 2 AND 2
    ) AS itemset ON i1 = b1.bitmap_id
    JOIN basket_work_25_global_bitmaps AS b2 ON CAST(b2.bitmap_id AS BIGINT) * 3654435761 + b2.block = CAST(i2 AS BIGINT) * 3654435761 + b1.block
    WHERE TRUE
)
SELECT key, stratum, CAST(sum(count) AS BIGINT) AS count
FROM block
GROUP BY key, stratum
HAVING sum(block.count) > 0;

ANALYZE basket_work_26_itemsets;

DROP TABLE IF EXISTS pg_temp.basket_work_24_positions, pg_temp.basket_work_25_global_bitmaps;

CREATE TEMP TABLE basket_work_27_verdicts AS
-- A row is an examined rule with its verdict. Each comparison is made again among baskets of like size.
WITH compared AS (
    SELECT
        comparison.rowid AS comparison, lhs.key AS lhs_key, kept, added, rhs_slots,
        shorter.key * 8 AS shorter_first, shorter_both.key * 8 AS shorter_both_first
    FROM basket_work_21_comparisons AS comparison
    JOIN basket_work_22_compared_sets AS lhs ON lhs.id = comparison.lhs
    JOIN basket_work_22_compared_sets AS shorter ON shorter.id = comparison.shorter
    JOIN basket_work_22_compared_sets AS shorter_both ON shorter_both.id = comparison.shorter_itemset
),
-- One number is a cheaper join key than two.
size_count AS NOT MATERIALIZED (
    SELECT key * 8 + stratum AS number, count FROM (SELECT key, stratum, CAST(count AS FLOAT8) AS count FROM basket_work_26_itemsets UNION ALL SELECT 0, stratum, count FROM basket_work_23_sizes) AS counted
),
tables AS (
    SELECT
        comparison, CAST(lhs.count AS FLOAT8) AS with_lhs, shorter_both.count AS with_rhs, shorter.count AS total,
        greatest(1e-6, 1 - (CAST(added AS FLOAT8) / (greatest(stratum.size - kept, 1)))) AS odds
    FROM (
    SELECT * FROM basket_work_26_itemsets
) AS lhs
    JOIN compared ON lhs_key = lhs.key
    JOIN basket_work_23_sizes AS stratum ON stratum.stratum = lhs.stratum
    JOIN size_count AS shorter_both ON shorter_both.number = shorter_both_first + lhs.stratum
    JOIN size_count AS shorter ON shorter.number = shorter_first + lhs.stratum
    OFFSET 0
),
by_chance AS (
    SELECT comparison, sum(mean) AS expected, sum(CASE WHEN least(mean, with_lhs - mean, with_rhs - mean, total - with_lhs - with_rhs + mean) > 1e-9
        THEN total / (total - 1) / (1 / mean + 1 / (with_lhs - mean) + 1 / (with_rhs - mean) + 1 / (total - with_lhs - with_rhs + mean))
        ELSE 0
    END) AS variance
    FROM (SELECT *, 2 * odds * with_lhs * with_rhs / ((total - (1 - odds) * (with_lhs + with_rhs)) + sqrt(greatest(0, (total - (1 - odds) * (with_lhs + with_rhs)) * (total - (1 - odds) * (with_lhs + with_rhs)) + 4 * (1 - odds) * odds * with_lhs * with_rhs))) AS mean FROM tables OFFSET 0) AS fitted
    GROUP BY comparison
),
tested AS (
    SELECT
        rule, proven, shorter < 0 AS overall, expected, (CAST(shorter_both AS FLOAT8) / (shorter_count)) AS shorter_confidence,
        least(
            CASE WHEN (count - expected) > 0 AND variance > 0 THEN (count - expected) - (variance + (count - expected)) * ln(1 + (count - expected) / variance) ELSE 0 END,
            CASE WHEN count > expected + 1e-6 THEN
        (count) * ln(greatest(expected, 1e-9) / (count)) + (lhs_count - (count)) * ln((lhs_count - (expected)) / greatest(lhs_count - (count), 1))
    ELSE 0 END,
            CASE WHEN neither > neither - count + expected + 1e-6 THEN
        (neither) * ln(greatest(neither - count + expected, 1e-9) / (neither)) + (shorter_count - lhs_count - (neither)) * ln((shorter_count - lhs_count - (neither - count + expected)) / greatest(shorter_count - lhs_count - (neither), 1))
    ELSE 0 END
        ) AS log_p
    FROM (SELECT rowid AS comparison, *, shorter_count - lhs_count - shorter_both + count AS neither FROM basket_work_21_comparisons) AS counted
    JOIN by_chance USING (comparison)
),
weakest AS (
    SELECT
        rule,
        bool_and(proven) AS proven,
        -- Rounded, so that the order of summing does not show.
        greatest((round(CAST(max(CASE WHEN overall THEN expected END) AS FLOAT8) * 1e7) / 1e7), 1e-7) AS expected_count,
        (round(CAST(max(CASE WHEN overall THEN tested.log_p END) AS FLOAT8) * 1e6) / 1e6) AS log_p,
        (round(CAST(max(tested.log_p) AS FLOAT8) * 1e6) / 1e6) AS weakest_log_p,
        max(shorter_confidence) AS best_shorter
    FROM tested
    GROUP BY rule
),
judged AS (
    SELECT *, proven AND weakest_log_p <= log_limit AS trusted
    FROM basket_work_20_examined
    JOIN weakest USING (rule)
),
named AS (
    SELECT
        *,
        CASE
            WHEN NOT proven THEN 'unproven'
            WHEN NOT trusted THEN 'basket size'
            WHEN row_number() OVER (
                PARTITION BY itemset ORDER BY trusted DESC, (CAST(count AS FLOAT8) / (lhs_count)) DESC, rhs_count, lhs_codes
            ) > 1 THEN 'mirror'
            ELSE 'top'
        END AS verdict,
        CASE WHEN proven THEN (log_limit - CAST('-2.995732273553991' AS DOUBLE PRECISION) - weakest_log_p) / ln(10) END AS evidence
    FROM judged
)
SELECT
    itemset, rhs, lhs_items || rhs_items AS items, lhs_codes, rhs_codes, lhs_labels, rhs_labels, count, lhs_count, rhs_count,
    verdict, evidence, expected_count,
    CASE WHEN least(0, log_p - log_limit + CAST('-2.995732273553991' AS DOUBLE PRECISION)) < -700 THEN 0 ELSE exp(least(0, log_p - log_limit + CAST('-2.995732273553991' AS DOUBLE PRECISION))) END AS size_p_value,
    CASE WHEN proven THEN (CAST(count AS FLOAT8) / (lhs_count)) - best_shorter END AS improvement
FROM named;

ANALYZE basket_work_27_verdicts;

-- A row is a verdict with its number of rules.
SELECT verdict, count(*) AS rules FROM basket_work_27_verdicts GROUP BY verdict ORDER BY verdict;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

DROP TABLE IF EXISTS pg_temp.basket_work_18_keys, pg_temp.basket_work_19_promising, pg_temp.basket_work_20_examined, pg_temp.basket_work_21_comparisons, pg_temp.basket_work_22_compared_sets, pg_temp.basket_work_23_sizes, pg_temp.basket_work_26_itemsets;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

CREATE TEMP TABLE basket_work_28_refunds AS
-- A row is a purchase with the part of it that was refunded later. A refund is set against the customer's latest
-- earlier purchases of the item. So a purchase is refunded by as much as the running balance later falls below it.
WITH balances AS (
    SELECT
        purchase.rowid AS purchase, customer, item_key, value,
        sum(value) OVER in_time AS balance,
        row_number() OVER in_time AS position
    FROM basket_work_5_purchases AS purchase
    JOIN (SELECT DISTINCT customer, item_key FROM basket_work_5_purchases WHERE value < 0) AS returned USING (customer, item_key)
    WHERE value IS NOT NULL
    WINDOW in_time AS (
        PARTITION BY customer, item_key
        -- Where dates do not tell, purchases come first.
        ORDER BY sold_at IS NULL AND value < 0, sold_at NULLS FIRST, value < 0, basket_1
    )
),
lowest AS (
    SELECT *, min(balance) OVER (PARTITION BY customer, item_key ORDER BY position DESC ROWS UNBOUNDED PRECEDING) AS lowest
    FROM balances
)
SELECT purchase, least(value, balance - lowest) AS refunded
FROM lowest
WHERE value > 0 AND lowest < balance;

ANALYZE basket_work_28_refunds;

-- The one row totals the money of a run.
WITH total AS (
    SELECT
        coalesce(sum(value) FILTER (WHERE value > 0), 0) AS sold,
        coalesce(-sum(value) FILTER (WHERE value < 0), 0) AS refunded,
        (SELECT coalesce(sum(refunded), 0) FROM basket_work_28_refunds) AS matched,
        count(*) FILTER (WHERE bought AND value IS NULL) AS without_value
    FROM basket_work_5_purchases
)
SELECT
    CAST(sold - matched AS FLOAT8) AS revenue,
    CAST(refunded AS FLOAT8) AS refunded,
    CAST(refunded - matched AS FLOAT8) AS unmatched,
    without_value
FROM total;

CREATE TEMP TABLE basket_work_29_net_values AS
-- A row is a frequent item in a basket, with its value net of refunds; NULL if it has no price.
-- A category has the value of its products.
WITH net AS (
    SELECT
        basket.rowid AS basket, code.id AS item,
        CASE WHEN abs(sum(CASE WHEN value < 0 THEN 0 ELSE value - coalesce(refunded, 0) END)) < 1e12 THEN CAST(sum(CASE WHEN value < 0 THEN 0 ELSE value - coalesce(refunded, 0) END) AS NUMERIC(19, 6)) END AS value
    FROM (SELECT rowid AS purchase, * FROM basket_work_5_purchases WHERE bought) AS purchase
    JOIN basket_work_2_codes AS code USING (item_key)
    JOIN basket_work_3_baskets AS basket USING (basket_1)
    LEFT JOIN basket_work_28_refunds USING (purchase)
    WHERE code.id IN (SELECT i1 FROM basket_work_6_level_1)
    GROUP BY basket.rowid, code.id
)
SELECT *
FROM (
    SELECT * FROM net
) AS valued;

ANALYZE basket_work_29_net_values;

CREATE TEMP TABLE basket_work_30_rhs_values AS
-- A row is a right side, with the sum of its items' median values in a basket; NULL if one has no price.
WITH member AS (
    SELECT codes, unnest(items) AS item FROM (
    SELECT id, array_remove(ARRAY[i1], NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, count, codes, labels FROM basket_work_6_level_1
    ) AS itemset
    WHERE id IN (SELECT rhs FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_16_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_17_rules
) AS rule)
) AS side
),
typical AS (
    SELECT item, percentile_cont(0.5) WITHIN GROUP (ORDER BY CAST(value AS FLOAT8)) AS value
    FROM basket_work_29_net_values
    WHERE item IN (SELECT item FROM member)
    GROUP BY item
)
SELECT codes AS rhs, CASE WHEN count(value) = count(*) THEN sum(value) END AS median_value
FROM member
LEFT JOIN typical USING (item)
GROUP BY codes;

ANALYZE basket_work_30_rhs_values;

CREATE TEMP TABLE basket_work_31_revenues AS
-- A row is the itemset of an examined rule, with the net value of its items in the baskets that hold them all.
WITH examined AS MATERIALIZED (
    SELECT itemset AS key, ARRAY(SELECT element FROM unnest(items) AS element ORDER BY 1 DESC) AS items
    FROM (SELECT itemset, min(items) AS items FROM basket_work_27_verdicts GROUP BY itemset) AS examined
),
entry AS MATERIALIZED (
    SELECT * FROM basket_work_29_net_values WHERE item IN (SELECT unnest(items) FROM examined)
),
held AS (
    SELECT
        key,
        CASE WHEN coalesce(e1.value, e2.value) IS NOT NULL
            THEN coalesce(e1.value, 0) + coalesce(e2.value, 0)
        END AS value
    FROM entry AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2
        FROM examined
        WHERE cardinality(items) BETWEEN 2 AND 2
    ) AS itemset ON i1 = e1.item
    JOIN entry AS e2 ON e2.item = i2 AND e2.basket = e1.basket
    WHERE TRUE
    UNION ALL
    SELECT
        key,
        CASE WHEN coalesce(e1.value, e2.value, e3.value) IS NOT NULL
            THEN coalesce(e1.value, 0) + coalesce(e2.value, 0) + coalesce(e3.value, 0)
        END AS value
    FROM entry AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2, (items)[3] AS i3
        FROM examined
        WHERE cardinality(items) BETWEEN 3 AND 3
    ) AS itemset ON i1 = e1.item
    JOIN entry AS e2 ON e2.item = i2 AND e2.basket = e1.basket
    JOIN entry AS e3 ON e3.item = i3 AND e3.basket = e1.basket
    WHERE TRUE
)
SELECT key AS itemset, sum(value) AS revenue FROM held GROUP BY key;

ANALYZE basket_work_31_revenues;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

BEGIN ISOLATION LEVEL REPEATABLE READ;

-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, 900 AS baskets
FROM basket_work_4_items;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

-- A row is a frequent itemset as it is stored.
SELECT 'sales' AS name, 900 AS baskets, *
FROM (
    SELECT codes AS items, labels, 1 AS size, count FROM basket_work_6_level_1 UNION ALL
    SELECT codes AS items, labels, 2 AS size, count FROM basket_work_9_level_2 UNION ALL
    SELECT codes AS items, labels, 3 AS size, count FROM basket_work_14_level
) AS itemset;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

-- A row is a rule as it is stored, with the names and counts of its sides.
SELECT
    'sales' AS name, 900 AS baskets,
    lhs.codes AS lhs, rhs.codes AS rhs,
    rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count
FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_16_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_17_rules
) AS rule
JOIN (
    SELECT id, codes, labels, count FROM basket_work_6_level_1 UNION ALL
    SELECT id, codes, labels, count FROM basket_work_9_level_2

) AS lhs ON lhs.id = rule.lhs
JOIN (
    SELECT id, codes, labels, count FROM basket_work_6_level_1

) AS rhs ON rhs.id = rule.rhs;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

SELECT * FROM basket_work_30_rhs_values;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

-- A row is an examined rule as it is stored.
SELECT
    'sales' AS name, 900 AS baskets, lhs_codes AS lhs, rhs_codes AS rhs, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, verdict, evidence, expected_count, size_p_value, improvement,
    CAST(revenue AS FLOAT8) AS revenue, (lhs_count - count) * median_value AS open_revenue,
    CASE WHEN verdict = 'top' THEN
        row_number() OVER (ORDER BY verdict = 'top' DESC, evidence DESC, count DESC, lhs_codes, rhs_codes)
    END AS rank
FROM basket_work_27_verdicts AS rule
LEFT JOIN basket_work_31_revenues USING (itemset)
LEFT JOIN basket_work_30_rhs_values AS typical ON typical.rhs = rhs_codes;

COMMIT;
