-- basket mine --table sales --min-count 15 --min-confidence 0.3 --max-length 3

SELECT current_setting('preserve_insertion_order') AS value;

SET preserve_insertion_order = FALSE;

BEGIN;

-- A row is a table or view that the user can name, temporary ones first.
SELECT
    table_catalog AS catalog,
    table_schema AS schema,
    table_name AS name,
    table_type <> 'VIEW' AS stored,
    table_catalog IN (current_database(), 'temp') AS in_reach,
    table_catalog = 'temp' OR (table_catalog = current_database() AND table_schema = current_schema()) AS on_path,
    bool_or(table_name = 'basket_version') OVER (PARTITION BY table_catalog, table_schema) AS results
FROM information_schema.tables
WHERE NOT starts_with(table_name, 'basket_work_') AND table_schema <> 'basket_ledger'
ORDER BY table_catalog <> 'temp', on_path DESC, table_schema, table_name;

-- No row: only the columns are asked for.
SELECT * FROM "memory"."main"."sales" AS described LIMIT 0;

-- A row is a foreign key of one table. DuckDB allows one only within a schema.
SELECT
    constraint_column_names AS columns, database_name AS catalog, schema_name AS schema, referenced_table AS name,
    referenced_column_names AS referred
FROM duckdb_constraints()
WHERE constraint_type = 'FOREIGN KEY' AND [database_name, schema_name, table_name] = ARRAY['memory', 'main', 'sales']
ORDER BY constraint_index;

-- A row is a table or view that the user can name, temporary ones first.
SELECT
    table_catalog AS catalog,
    table_schema AS schema,
    table_name AS name,
    table_type <> 'VIEW' AS stored,
    table_catalog IN (current_database(), 'temp') AS in_reach,
    table_catalog = 'temp' OR (table_catalog = current_database() AND table_schema = current_schema()) AS on_path,
    bool_or(table_name = 'basket_version') OVER (PARTITION BY table_catalog, table_schema) AS results
FROM information_schema.tables
WHERE NOT starts_with(table_name, 'basket_work_') AND table_schema <> 'basket_ledger'
ORDER BY table_catalog <> 'temp', on_path DESC, table_schema, table_name;

-- A row is a table or view that the user can name, temporary ones first.
SELECT
    table_catalog AS catalog,
    table_schema AS schema,
    table_name AS name,
    table_type <> 'VIEW' AS stored,
    table_catalog IN (current_database(), 'temp') AS in_reach,
    table_catalog = 'temp' OR (table_catalog = current_database() AND table_schema = current_schema()) AS on_path,
    bool_or(table_name = 'basket_version') OVER (PARTITION BY table_catalog, table_schema) AS results
FROM information_schema.tables
WHERE NOT starts_with(table_name, 'basket_work_') AND table_schema <> 'basket_ledger'
ORDER BY table_catalog <> 'temp', on_path DESC, table_schema, table_name;

-- The one row is whether the user may try to read a table.
SELECT TRUE;

-- A row is a table or view that the user can name, temporary ones first.
SELECT
    table_catalog AS catalog,
    table_schema AS schema,
    table_name AS name,
    table_type <> 'VIEW' AS stored,
    table_catalog IN (current_database(), 'temp') AS in_reach,
    table_catalog = 'temp' OR (table_catalog = current_database() AND table_schema = current_schema()) AS on_path,
    bool_or(table_name = 'basket_version') OVER (PARTITION BY table_catalog, table_schema) AS results
FROM information_schema.tables
WHERE NOT starts_with(table_name, 'basket_work_') AND table_schema <> 'basket_ledger'
ORDER BY table_catalog <> 'temp', on_path DESC, table_schema, table_name;

-- No row: only the columns are asked for.
SELECT * FROM "memory"."main"."sales" AS described LIMIT 0;

CREATE OR REPLACE TEMP TABLE basket_work_1_first_rows AS
-- A row is one of the first of the user's.
SELECT "order_id", "sku", "quantity", "price", "customer_id", "order_time"
FROM "memory"."main"."sales" AS line
LIMIT 10000;

-- The one row counts the rows, and those whose value in a column is of some kind.
SELECT
    count(*) AS row_count,
    count("line"."order_id") AS count_1,
    count(CASE WHEN NOT (CAST("line"."sku" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."sku" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."sku" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."sku" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."sku" AS TEXT) COLLATE "binary" END) AS count_2,
    count("line"."quantity") AS count_3,
    count(CASE WHEN NOT (CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END IS NULL OR ((CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END < '!' OR CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END > '~') AND regexp_full_match(CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END, '[\s\p{Z}]*'))) THEN CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END END) AS count_4,
    count(CASE WHEN NOT (CAST("line"."customer_id" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."customer_id" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."customer_id" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."customer_id" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."customer_id" AS TEXT) COLLATE "binary" END) AS count_5,
    count("line"."order_time") AS count_6
FROM basket_work_1_first_rows AS line;

-- The one row counts the groups of rows with one key, by what they hold in each column.
WITH grouped AS (
    SELECT
        count(*) AS row_count,
        count(CASE WHEN NOT (CAST("line"."customer_id" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."customer_id" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."customer_id" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."customer_id" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."customer_id" AS TEXT) COLLATE "binary" END) AS filled_1,
        min(CASE WHEN NOT (CAST("line"."customer_id" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."customer_id" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."customer_id" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."customer_id" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."customer_id" AS TEXT) COLLATE "binary" END) AS least_1,
        max(CASE WHEN NOT (CAST("line"."customer_id" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."customer_id" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."customer_id" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."customer_id" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."customer_id" AS TEXT) COLLATE "binary" END) AS most_1,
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
SELECT CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END AS value
FROM "memory"."main"."sales" AS line
WHERE CASE WHEN TRY_CAST("line"."price" AS DECIMAL(18, 6)) IS NULL
    THEN CASE WHEN NOT (CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END IS NULL OR ((CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END < '!' OR CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END > '~') AND regexp_full_match(CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END, '[\s\p{Z}]*'))) THEN CASE WHEN isfinite("line"."price") THEN regexp_replace(CAST("line"."price" + 0 AS TEXT), '\.0$', '') END END IS NOT NULL
END
LIMIT 1;

-- The one row counts the basket ids, and those that were sold under in several stores or on days apart.
WITH line AS (
    SELECT
        -- A refund may come under the id of its order, at any later time.
CASE WHEN CAST("line"."quantity" AS DOUBLE) > 0 THEN CAST("line"."order_time" AS TIMESTAMP) END AS time,
        "line"."order_id" AS basket
    FROM "memory"."main"."sales" AS line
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
    min(CASE WHEN last_sold > first_sold + INTERVAL '18' HOUR THEN CAST(basket AS TEXT) COLLATE "binary" END) AS example,
    count(*) AS baskets
FROM baskets;

-- The one row counts the quantities that are barcodes, with an example.
SELECT count(*) AS lines, min(CAST("line"."quantity" AS TEXT) COLLATE "binary") AS example
FROM "memory"."main"."sales" AS line
WHERE (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300);

CREATE OR REPLACE TEMP TABLE basket_work_2_codes AS
-- A row is an item code. Ids count up from the one on most lines; blank codes have none.
WITH spellings AS (
    SELECT item_key, count(*) AS lines, count(*) FILTER (WHERE NOT has_basket) AS without_basket
    FROM (
    SELECT
        "line"."order_id" AS basket_1,
        NOT ("line"."order_id" IS NULL) AS has_basket,
        CASE WHEN (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN CAST(sign(CAST("line"."quantity" AS DOUBLE)) AS INTEGER) ELSE "line"."quantity" END AS quantity,
        CAST(TRY_CAST("line"."price" AS DECIMAL(18, 6)) AS DOUBLE) * CASE WHEN NOT (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN "line"."quantity" END AS amount,
        CASE WHEN NOT (CAST("line"."customer_id" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."customer_id" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."customer_id" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."customer_id" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."customer_id" AS TEXT) COLLATE "binary" END AS customer,
        CAST("line"."order_time" AS TIMESTAMP) AS time,
        CAST("line"."sku" AS TEXT) COLLATE "binary" AS item_key,
        CASE WHEN NOT (CAST("line"."sku" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."sku" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."sku" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."sku" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."sku" AS TEXT) COLLATE "binary" END AS item
    FROM "memory"."main"."sales" AS line
) AS line
    GROUP BY item_key
),
codes AS (
    SELECT
        item_key,
        CAST(item_key AS TEXT) COLLATE "binary" AS code,
        CAST(sum(lines) AS BIGINT) AS lines,
        CAST(sum(without_basket) AS BIGINT) AS without_basket
    FROM spellings
    GROUP BY item_key
)
SELECT
    CASE WHEN NOT (code IS NULL OR ((code < '!' OR code > '~') AND regexp_full_match(code, '[\s\p{Z}]*'))) THEN
        CAST(row_number() OVER (ORDER BY (code IS NULL OR ((code < '!' OR code > '~') AND regexp_full_match(code, '[\s\p{Z}]*'))), lines DESC, code) - 1 AS INTEGER)
    END AS id,
    'product' AS kind,
    *
FROM codes;

-- The one row counts the lines, and those without a basket or an item.
SELECT
    coalesce(sum(codes.lines), 0) AS lines,
    coalesce(sum(without_basket), 0) AS no_basket,
    coalesce(sum(codes.lines - without_basket) FILTER (WHERE id IS NULL), 0) AS no_item,
    count(id) AS codes,
    min(code) FILTER (WHERE strpos(code, chr(31)) > 0) AS with_separator
FROM basket_work_2_codes AS codes;

SELECT current_setting('memory_limit') AS value;

CREATE OR REPLACE TEMP TABLE basket_work_3_baskets AS
-- A row is a basket: its distinct items by id, commonest first, with the number of its products and their lines.
WITH coded AS (
    SELECT
        basket_1, code.id,
quantity
    FROM (
    SELECT
        "line"."order_id" AS basket_1,
        NOT ("line"."order_id" IS NULL) AS has_basket,
        CASE WHEN (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN CAST(sign(CAST("line"."quantity" AS DOUBLE)) AS INTEGER) ELSE "line"."quantity" END AS quantity,
        CAST(TRY_CAST("line"."price" AS DECIMAL(18, 6)) AS DOUBLE) * CASE WHEN NOT (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN "line"."quantity" END AS amount,
        CASE WHEN NOT (CAST("line"."customer_id" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."customer_id" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."customer_id" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."customer_id" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."customer_id" AS TEXT) COLLATE "binary" END AS customer,
        CAST("line"."order_time" AS TIMESTAMP) AS time,
        CAST("line"."sku" AS TEXT) COLLATE "binary" AS item_key,
        CASE WHEN NOT (CAST("line"."sku" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."sku" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."sku" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."sku" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."sku" AS TEXT) COLLATE "binary" END AS item
    FROM "memory"."main"."sales" AS line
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
    basket_1, list_sort(list(id)) AS items, CAST(count(held.lines) AS INTEGER) AS products, CAST(sum(held.lines) AS INTEGER) AS lines
FROM (
    SELECT * FROM bought
) AS held
GROUP BY basket_1;

-- The one row counts the lines that lack only a quantity.
SELECT count(*) FROM (
    SELECT
        "line"."order_id" AS basket_1,
        NOT ("line"."order_id" IS NULL) AS has_basket,
        CASE WHEN (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN CAST(sign(CAST("line"."quantity" AS DOUBLE)) AS INTEGER) ELSE "line"."quantity" END AS quantity,
        CAST(TRY_CAST("line"."price" AS DECIMAL(18, 6)) AS DOUBLE) * CASE WHEN NOT (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN "line"."quantity" END AS amount,
        CASE WHEN NOT (CAST("line"."customer_id" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."customer_id" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."customer_id" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."customer_id" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."customer_id" AS TEXT) COLLATE "binary" END AS customer,
        CAST("line"."order_time" AS TIMESTAMP) AS time,
        CAST("line"."sku" AS TEXT) COLLATE "binary" AS item_key,
        CASE WHEN NOT (CAST("line"."sku" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."sku" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."sku" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."sku" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."sku" AS TEXT) COLLATE "binary" END AS item
    FROM "memory"."main"."sales" AS line
) AS line WHERE quantity IS NULL AND has_basket AND item IS NOT NULL;

SELECT current_setting('threads') AS value;

SELECT current_setting('perfect_ht_threshold') AS value;

SELECT current_setting('perfect_ht_threshold') AS value;

SET perfect_ht_threshold = 20;

CREATE OR REPLACE TEMP TABLE basket_work_4_items AS
-- A row is an item. `partners` counts the commoner items beside it in all baskets: its share of pair counting.
WITH basket AS MATERIALIZED (
    SELECT items FROM basket_work_3_baskets
),
counted AS (
    -- The remainder changes nothing but tells the planner the range, so that it counts in an array.
    SELECT id % 7 AS id, count(*) AS count, CAST(sum(commoner) AS BIGINT) AS partners
    FROM (SELECT unnest(items) AS id, unnest(range(len(items))) AS commoner FROM basket) AS entry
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

SET perfect_ht_threshold = 12;

-- A row is a basket length, longest first.
SELECT len(items) AS length, count(*) AS baskets, sum(products) AS products, sum(lines) AS lines
FROM basket_work_3_baskets
GROUP BY length
ORDER BY length DESC;

CREATE OR REPLACE TEMP TABLE basket_work_5_purchases AS
-- A row is an item on an invoice, net of that invoice's other lines for it. `value` is money, or failing that units.
SELECT
    basket_1, item_key, customer,
min(time) AS sold_at,
sum(TRY_CAST(CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END AS DECIMAL(18, 6))) AS value,
    sum(quantity) > 0 AS bought
FROM (
    SELECT
        "line"."order_id" AS basket_1,
        NOT ("line"."order_id" IS NULL) AS has_basket,
        CASE WHEN (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN CAST(sign(CAST("line"."quantity" AS DOUBLE)) AS INTEGER) ELSE "line"."quantity" END AS quantity,
        CAST(TRY_CAST("line"."price" AS DECIMAL(18, 6)) AS DOUBLE) * CASE WHEN NOT (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN "line"."quantity" END AS amount,
        CASE WHEN NOT (CAST("line"."customer_id" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."customer_id" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."customer_id" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."customer_id" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."customer_id" AS TEXT) COLLATE "binary" END AS customer,
        CAST("line"."order_time" AS TIMESTAMP) AS time,
        CAST("line"."sku" AS TEXT) COLLATE "binary" AS item_key,
        CASE WHEN NOT (CAST("line"."sku" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."sku" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."sku" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."sku" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."sku" AS TEXT) COLLATE "binary" END AS item
    FROM "memory"."main"."sales" AS line
) AS line
WHERE has_basket AND item IS NOT NULL AND quantity IS NOT NULL
GROUP BY basket_1, item_key, customer;

CREATE OR REPLACE TEMP TABLE basket_work_6_by_key AS
-- A row is a basket key with its customer, time and store; NULL where the lines have none.
SELECT
    basket_1,
min(customer) AS customer,
min(time) AS time,
CAST(NULL AS TEXT) AS store
FROM (
    SELECT
        "line"."order_id" AS basket_1,
        NOT ("line"."order_id" IS NULL) AS has_basket,
        CASE WHEN (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN CAST(sign(CAST("line"."quantity" AS DOUBLE)) AS INTEGER) ELSE "line"."quantity" END AS quantity,
        CAST(TRY_CAST("line"."price" AS DECIMAL(18, 6)) AS DOUBLE) * CASE WHEN NOT (abs(CAST("line"."quantity" AS DOUBLE)) BETWEEN 1e9 AND 1e300) THEN "line"."quantity" END AS amount,
        CASE WHEN NOT (CAST("line"."customer_id" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."customer_id" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."customer_id" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."customer_id" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."customer_id" AS TEXT) COLLATE "binary" END AS customer,
        CAST("line"."order_time" AS TIMESTAMP) AS time,
        CAST("line"."sku" AS TEXT) COLLATE "binary" AS item_key,
        CASE WHEN NOT (CAST("line"."sku" AS TEXT) COLLATE "binary" IS NULL OR ((CAST("line"."sku" AS TEXT) COLLATE "binary" < '!' OR CAST("line"."sku" AS TEXT) COLLATE "binary" > '~') AND regexp_full_match(CAST("line"."sku" AS TEXT) COLLATE "binary", '[\s\p{Z}]*'))) THEN CAST("line"."sku" AS TEXT) COLLATE "binary" END AS item
    FROM "memory"."main"."sales" AS line
) AS line
WHERE has_basket
GROUP BY basket_1;

-- The one row has the customer id, if any, that stands for "unknown": it is named so, and has very many baskets.
SELECT min(customer)
FROM (SELECT customer, count(*) AS baskets FROM basket_work_6_by_key WHERE lower(customer) IN ('0', '-1', 'guest', 'anonymous', 'unknown', 'none', 'null', 'n/a', 'walk-in') GROUP BY customer) AS named
WHERE baskets >= 200 AND baskets * 10 >= 900;

COMMIT;

SELECT current_setting('disabled_optimizers') AS value;

SELECT current_setting('disabled_optimizers') AS value;

SET disabled_optimizers = 'join_order,build_side_probe_side';

CREATE OR REPLACE TEMP TABLE basket_work_7_level_1 AS
-- A row is a frequent item. `sort_rank` is its rank in bytewise order, in which names are joined.
SELECT
    CAST(id AS BIGINT) AS id, id AS i1, count, count < 900 AS generator, code AS codes, label AS labels,
    CAST(row_number() OVER (ORDER BY code) AS INTEGER) AS sort_rank, partners
FROM basket_work_4_items
WHERE count >= 15;

-- A row is a band of frequent items with neighbouring ids: the statistics that plan pair counting.
SELECT max(i1) + 1 AS stop, count(*) AS items, sum(count) AS count, sum(partners) AS partners
FROM basket_work_7_level_1
GROUP BY i1 // 1
ORDER BY stop;

SELECT current_setting('perfect_ht_threshold') AS value;

SET perfect_ht_threshold = 20;

CREATE OR REPLACE TEMP TABLE basket_work_8_from_lists AS
-- A row is a pair that may be frequent, with its count in the short baskets. This batch: i1 from 0 to 6.
WITH short_baskets AS MATERIALIZED (
    SELECT items
    FROM basket_work_3_baskets
    WHERE len(items) > 1
),
-- A pair's slot is its number in the triangle of all pairs: the sum of the numbers below i1, plus i2.
entries AS (
    SELECT
        CAST(CAST(item AS BIGINT) * (item - 1) // 2 - 0 AS INTEGER) AS first_slot,
        items[:array_position(items, item) - 1] AS partners
    FROM (SELECT items, unnest(items) AS item FROM short_baskets) AS entry
    WHERE item >= 1 AND item < 7

),
occurrences AS (
    SELECT first_slot + partner AS slot FROM (SELECT first_slot, unnest(partners) AS partner FROM entries) AS occurrence
),
counted AS (
    -- The remainder changes nothing but tells the planner the range, so that it counts in an array.
    SELECT CAST(slot AS UINTEGER) % 21 AS slot, count(*) AS count
    FROM occurrences
    GROUP BY 1
    HAVING count(*) >= 15
),
short_pairs AS (
    SELECT i1, CAST(CAST(slot AS BIGINT) + 0 - CAST(i1 AS BIGINT) * (i1 - 1) // 2 AS INTEGER) AS i2, count
    FROM (SELECT *, CAST(floor((1 + sqrt(1 + 8 * (CAST(slot AS BIGINT) + 0))) / 2) AS INTEGER) AS i1 FROM counted) AS rooted
)
SELECT * FROM short_pairs;

SET perfect_ht_threshold = 12;

CREATE OR REPLACE TEMP TABLE basket_work_9_frequent AS
-- A row is a frequent pair.
SELECT *
FROM (
    SELECT i1, i2, count FROM basket_work_8_from_lists AS pair
) AS pair
WHERE count >= 15 AND i1 IN (SELECT i1 FROM basket_work_7_level_1) AND i2 IN (SELECT i1 FROM basket_work_7_level_1);

DROP TABLE IF EXISTS temp.main.basket_work_8_from_lists;

CREATE OR REPLACE TEMP TABLE basket_work_10_level_2 AS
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
FROM basket_work_9_frequent AS pair
JOIN basket_work_7_level_1 AS rarer ON rarer.i1 = pair.i1
JOIN basket_work_7_level_1 AS commoner ON commoner.i1 = pair.i2;

CREATE OR REPLACE TEMP TABLE basket_work_11_candidates AS
-- A row is a candidate of size 3: two itemsets that differ in their last item, all of whose subsets are frequent.
-- s<p> is the subset without position p. If some subset is no generator, the count is that of the rarest subset.
WITH parent AS MATERIALIZED (
    SELECT id, i1, i2, s1, s2, count, generator, last_item, sort_rank
    FROM basket_work_10_level_2
)
SELECT
    parent.i1, parent.i2, sibling.i2 AS i3,
without_1.id AS s1, sibling.id AS s2, parent.id AS s3,
    least(parent.count, sibling.count, without_1.count) AS ceiling,
    parent.generator AND sibling.generator AND without_1.generator AS needs_count,
    CASE WHEN parent.sort_rank > sibling.sort_rank THEN parent.last_item ELSE sibling.last_item END AS last_item,
    greatest(parent.sort_rank, sibling.sort_rank) AS sort_rank
FROM parent
JOIN basket_work_10_level_2 AS sibling ON sibling.s2 = parent.s2 AND sibling.i2 < parent.i2
JOIN basket_work_10_level_2 AS without_1
    ON without_1.s2 * 7 + without_1.i2 = parent.s1 * 7 + sibling.i2;

-- The one row sums up the candidates that need counting: the statistics that choose between kinds of bitmaps.
WITH roots AS (
    SELECT i1, count(*) AS candidates, approx_count_distinct(s3) AS parents
    FROM basket_work_11_candidates
    WHERE needs_count
    GROUP BY i1
)
SELECT
    coalesce(sum(candidates), 0) AS candidates,
    coalesce(sum(parents), 0) AS parents,
    coalesce(sum(roots.candidates * count), 0) AS candidate_baskets,
    coalesce(sum(count), 0) AS root_lines,
    coalesce(sum(partners), 0) AS root_partners,
    (SELECT coalesce(sum(count), 0) FROM basket_work_10_level_2 WHERE i1 IN (SELECT i1 FROM roots)) AS root_pairs
FROM roots
JOIN basket_work_7_level_1 USING (i1);

CREATE OR REPLACE TEMP TABLE basket_work_12_wanted_bitmaps AS
-- A row is an item or a pair that gets a bitmap: all that these itemsets, and so all later candidates, are made of.
SELECT CAST(item AS BIGINT) AS bitmap_id
FROM (SELECT DISTINCT unnest([i1, i2, i3]) AS item FROM basket_work_11_candidates AS itemset) AS part;

CREATE OR REPLACE TEMP TABLE basket_work_13_global_bitmaps AS
-- A row is a block of an item's bitmap, which has a bit for each basket. Empty blocks are left out.
-- Read through a materialised CTE, a small table keeps all cores busy.
WITH basket AS MATERIALIZED (
    SELECT items, CAST(rowid // 63 AS INTEGER) AS block, CAST(rowid % 63 AS INTEGER) AS bit_offset
    FROM basket_work_3_baskets AS basket
    WHERE len(items) >= 3 AND basket.rowid >= 0 AND basket.rowid < 945
),
basket_bit AS (
    SELECT items, block, (CAST(1 AS BIGINT) << (bit_offset)) AS w0
    FROM (SELECT *, CAST(bit_offset // 63 AS INTEGER) AS word, (CAST(1 AS BIGINT) << (bit_offset % 63)) AS mask FROM basket) AS masked
),
item_bit AS (
    SELECT CAST(item AS BIGINT) AS bitmap_id, block, w0
    FROM (SELECT unnest(items) AS item, block, w0 FROM basket_bit) AS entry
)
SELECT block, bitmap_id, bit_or(w0) AS w0
FROM item_bit
JOIN basket_work_12_wanted_bitmaps AS wanted USING (bitmap_id)
GROUP BY block, bitmap_id;

CREATE OR REPLACE TEMP TABLE basket_work_14_candidates AS
-- A row is a candidate of size 3 with its count: the bits that its parent's bitmap shares with its last item's.
WITH bitmap AS NOT MATERIALIZED (
    SELECT * FROM basket_work_13_global_bitmaps
),
candidate AS NOT MATERIALIZED (
    SELECT rowid AS candidate, s3 AS parent, i1, i2, i3, CAST(i3 AS BIGINT) AS last_id
    FROM basket_work_11_candidates
    WHERE needs_count
),
parent AS (
    SELECT DISTINCT parent, i1, i2 FROM candidate
),
parent_bitmap AS (
    SELECT parent, block, bit_and(w0) AS w0
    FROM bitmap
    JOIN (SELECT parent, i1, unnest([i1, i2]) AS item FROM parent) AS member
        ON bitmap_id = CAST(item AS BIGINT)
    GROUP BY parent, block
    HAVING count(*) = 2
),
shared_bits AS (
    SELECT candidate.candidate, CAST(bit_count(parent_bitmap.w0 & last.w0) AS REAL) AS count
    FROM parent_bitmap
    JOIN candidate USING (parent)
    JOIN (SELECT * FROM bitmap WHERE bitmap_id IN (SELECT last_id FROM candidate)) AS last
        ON last.bitmap_id * 15 + last.block = last_id * 15 + parent_bitmap.block
)
SELECT candidate, CAST(sum(count) AS BIGINT) AS count
FROM shared_bits
GROUP BY candidate
HAVING sum(shared_bits.count) >= 15;

CREATE OR REPLACE TEMP TABLE basket_work_15_level AS
-- A row is a frequent itemset of size 3. Its name is that of a subset plus the item that sorts last.
WITH frequent AS (
    SELECT
        28 + candidate.rowid AS id,
        candidate.*,
        CASE WHEN needs_count THEN counts.count ELSE ceiling END AS basket_count,
        CASE last_item WHEN i1 THEN s1 WHEN i2 THEN s2 WHEN i3 THEN s3 END AS stem
    FROM basket_work_11_candidates AS candidate
    LEFT JOIN (SELECT * FROM basket_work_14_candidates WHERE count >= 15) AS counts ON counts.candidate = candidate.rowid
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
JOIN basket_work_10_level_2 AS stem ON stem.id = frequent.stem
JOIN basket_work_7_level_1 AS item ON item.i1 = frequent.last_item;

DROP TABLE IF EXISTS temp.main.basket_work_11_candidates;
DROP TABLE IF EXISTS temp.main.basket_work_14_candidates;

CREATE OR REPLACE TEMP TABLE basket_work_16_candidates AS
-- A row is a candidate of size 4: two itemsets that differ in their last item, all of whose subsets are frequent.
-- s<p> is the subset without position p. If some subset is no generator, the count is that of the rarest subset.
WITH parent AS MATERIALIZED (
    SELECT id, i1, i2, i3, s1, s2, s3, count, generator, last_item, sort_rank
    FROM basket_work_15_level
)
SELECT
    parent.i1, parent.i2, parent.i3, sibling.i3 AS i4,
without_1.id AS s1, without_2.id AS s2, sibling.id AS s3, parent.id AS s4,
    least(parent.count, sibling.count, without_1.count, without_2.count) AS ceiling,
    parent.generator AND sibling.generator AND without_1.generator AND without_2.generator AS needs_count,
    CASE WHEN parent.sort_rank > sibling.sort_rank THEN parent.last_item ELSE sibling.last_item END AS last_item,
    greatest(parent.sort_rank, sibling.sort_rank) AS sort_rank
FROM parent
JOIN basket_work_15_level AS sibling ON sibling.s3 = parent.s3 AND sibling.i3 < parent.i3
JOIN basket_work_15_level AS without_1
    ON without_1.s3 * 7 + without_1.i3 = parent.s1 * 7 + sibling.i3
JOIN basket_work_15_level AS without_2
    ON without_2.s3 * 7 + without_2.i3 = parent.s2 * 7 + sibling.i3
LIMIT 1;

DROP TABLE IF EXISTS temp.main.basket_work_13_global_bitmaps;

CREATE OR REPLACE TEMP TABLE basket_work_17_rules AS
-- A row is a rule of 2 items with one on the right, the one at `position`. Its sides and the whole are itemset ids.
WITH split AS (
    SELECT id AS itemset, count, s1 AS lhs, CAST(i1 AS BIGINT) AS rhs, 1 AS position FROM basket_work_10_level_2 UNION ALL
    SELECT id AS itemset, count, s2 AS lhs, CAST(i2 AS BIGINT) AS rhs, 2 AS position FROM basket_work_10_level_2
)
SELECT split.*
FROM split
JOIN basket_work_7_level_1 AS lhs ON lhs.id = split.lhs
WHERE CAST(split.count AS BIGINT) * 10 >= CAST(lhs.count AS BIGINT) * 3;

CREATE OR REPLACE TEMP TABLE basket_work_18_rules AS
-- A row is a rule of 3 items with one on the right, the one at `position`. Its sides and the whole are itemset ids.
WITH split AS (
    SELECT id AS itemset, count, s1 AS lhs, CAST(i1 AS BIGINT) AS rhs, 1 AS position FROM basket_work_15_level UNION ALL
    SELECT id AS itemset, count, s2 AS lhs, CAST(i2 AS BIGINT) AS rhs, 2 AS position FROM basket_work_15_level UNION ALL
    SELECT id AS itemset, count, s3 AS lhs, CAST(i3 AS BIGINT) AS rhs, 3 AS position FROM basket_work_15_level
)
SELECT split.*
FROM split
JOIN basket_work_10_level_2 AS lhs ON lhs.id = split.lhs
WHERE CAST(split.count AS BIGINT) * 10 >= CAST(lhs.count AS BIGINT) * 3;

SET disabled_optimizers = '';

-- A row is a group of codes that differ only in letter case or outer spaces; the most bought come first.
WITH twins AS (
    SELECT list_sort(list(code)) AS codes, sum(count) AS bought
    FROM basket_work_4_items
    WHERE kind = 'product' AND replace(lower(trim(code)), 'ς', 'σ') IN (
        SELECT replace(lower(trim(code)), 'ς', 'σ') FROM basket_work_4_items WHERE code <> replace(lower(trim(code)), 'ς', 'σ')
    )
    GROUP BY replace(lower(trim(code)), 'ς', 'σ')
    HAVING count(*) > 1
)
SELECT codes, (SELECT count(*) FROM twins) AS groups
FROM twins
ORDER BY bought DESC, codes
LIMIT 50;

-- The one row counts the baskets, the customers, and the values of each control.
WITH visit AS MATERIALIZED (
    SELECT customer, coalesce("store", '') AS "store", coalesce(((CAST(time AS DATE) - DATE '2001-01-01') + 7000000) // 7, 0) AS "week", coalesce(CAST(extract(year FROM time) * 12 + extract(month FROM time) AS INTEGER), 0) AS "month"
    FROM (
    SELECT basket.rowid AS basket, 0 AS group_id, items, products, customer, time, store
    FROM basket_work_3_baskets AS basket
    JOIN basket_work_6_by_key AS visit USING (basket_1)
) AS visit
),
customer AS (SELECT customer, count(*) AS baskets FROM visit WHERE customer IS NOT NULL GROUP BY customer),
counted AS (
    SELECT count(*) AS baskets, count(DISTINCT "store") AS "store", count(DISTINCT "week") AS "week", count(DISTINCT "month") AS "month" FROM visit
)
SELECT counted.*, (SELECT coalesce(max(baskets), 0) FROM customer) AS most_visits FROM counted;

-- A row counts the items that a rule of one group could hold, whichever of them the search has passed over.
SELECT count(*) AS items FROM basket_work_4_items WHERE count >= 15;

SELECT current_setting('disabled_optimizers') AS value;

SET disabled_optimizers = 'join_order,build_side_probe_side';

CREATE OR REPLACE TEMP TABLE basket_work_19_keys AS
-- A row is a frequent itemset with its key, and the key of its commonest item. An empty itemset has an id below 0.
-- `slots` is how much it adds to a basket's size: an attribute adds nothing.
SELECT
    CAST(-1 - group_id AS BIGINT) AS id,
    CAST(group_id AS INTEGER) AS group_id,
    CAST(0 AS UBIGINT) AS key,
    CAST(0 AS UBIGINT) AS commonest,
    CAST(baskets AS BIGINT) AS count,
    TRUE AS generator,
    CAST(0 AS SMALLINT) AS size,
    CAST(0 AS SMALLINT) AS slots
FROM (SELECT 0 AS group_id, 900 AS baskets) AS whole
UNION ALL
SELECT
    itemset.id,
0,
    hash(CAST(i1 + 1 AS INTEGER)),
    hash(CAST(i1 + 1 AS INTEGER)),
    itemset.count,
    generator,
    CAST(1 AS SMALLINT),
    CAST(1 AS SMALLINT)
FROM basket_work_7_level_1 AS itemset
UNION ALL
SELECT
    itemset.id,
0,
    xor(hash(CAST(i1 + 1 AS INTEGER)), hash(CAST(i2 + 1 AS INTEGER))),
    hash(CAST(i2 + 1 AS INTEGER)),
    itemset.count,
    generator,
    CAST(2 AS SMALLINT),
    CAST(2 AS SMALLINT)
FROM basket_work_10_level_2 AS itemset
UNION ALL
SELECT
    itemset.id,
0,
    xor(xor(hash(CAST(i1 + 1 AS INTEGER)), hash(CAST(i2 + 1 AS INTEGER))), hash(CAST(i3 + 1 AS INTEGER))),
    hash(CAST(i3 + 1 AS INTEGER)),
    itemset.count,
    generator,
    CAST(3 AS SMALLINT),
    CAST(3 AS SMALLINT)
FROM basket_work_15_level AS itemset;

CREATE OR REPLACE TEMP TABLE basket_work_20_promising AS
-- A row is a rule that is worth a closer look. It is `promising` if it may beat both chance and the rule without the
-- commonest item of its left side. A left side that is no generator has a shorter form with the same baskets.
WITH side AS NOT MATERIALIZED (SELECT * FROM basket_work_19_keys),
counted AS (
    SELECT
        rule.itemset, rule.lhs, rule.rhs, rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count,
        lhs.size AS lhs_size, lhs.slots AS lhs_slots, rhs.slots AS rhs_slots,
        lhs.key AS lhs_key, rhs.key AS rhs_key, rhs.group_id, baskets, shorter_key, shorter_count,
        ([CAST('-7.426549072397304' AS DOUBLE PRECISION), CAST('-9.035986984831405' AS DOUBLE PRECISION)])[rule.size - 1] AS log_limit
    FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_17_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_18_rules
) AS rule
    JOIN (
        SELECT side.*, shorter.key AS shorter_key, shorter.count AS shorter_count
        FROM side
        JOIN side AS shorter ON shorter.key = xor(side.key, side.commonest)
    ) AS lhs ON lhs.id = rule.lhs
    JOIN (
        SELECT side.id, group_id, side.count, side.slots, xor(side.key, empty.key) AS key, empty.count AS baskets
        FROM basket_work_19_keys AS side
        JOIN (SELECT * FROM basket_work_19_keys WHERE id < 0) AS empty USING (group_id)
        WHERE side.size <= 1
    ) AS rhs ON rhs.id = rule.rhs
),
tested AS (
    SELECT *, (CAST(count AS DOUBLE) * baskets - CAST(lhs_count AS DOUBLE) * rhs_count) * abs(CAST(count AS DOUBLE) * baskets - CAST(lhs_count AS DOUBLE) * rhs_count) * baskets
        > greatest(-log_limit - 2, 0) * lhs_count * rhs_count * (baskets - lhs_count) * (baskets - rhs_count) AS above_chance
    FROM counted
),
compared AS (
    SELECT
        rule.*,
        above_chance AND (CAST(rule.count AS DOUBLE) * shorter_count - CAST(lhs_count AS DOUBLE) * shorter_both.count) * abs(CAST(rule.count AS DOUBLE) * shorter_count - CAST(lhs_count AS DOUBLE) * shorter_both.count) * shorter_count
        > greatest(-log_limit - 2, 0) * lhs_count * shorter_both.count * (shorter_count - lhs_count) * (shorter_count - shorter_both.count) AS promising
    FROM (SELECT * FROM tested) AS rule
    JOIN basket_work_19_keys AS shorter_both ON shorter_both.key = xor(shorter_key, rhs_key)
)
SELECT
    itemset, group_id, lhs, rhs, baskets, count, lhs_count, rhs_count, lhs_size, lhs_slots, rhs_slots, lhs_key, rhs_key, log_limit,
    promising
FROM compared;

-- The one row gives the longest left side of a rule that is worth a closer look; NULL if there is none.
SELECT max(lhs_size) FROM basket_work_20_promising;

CREATE OR REPLACE TEMP TABLE basket_work_21_examined AS
-- A row is a rule with its items and names. It stays `promising` if it may beat each form that is one item shorter.
-- `telling_count` leaves out the baskets in which one line may meet both sides.
WITH side AS MATERIALIZED (
    SELECT id, list_filter([i1, i2], lambda element: element IS NOT NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, CAST(NULL AS INTEGER) AS i2, count, codes, labels FROM basket_work_7_level_1 UNION ALL
        SELECT id, i1, i2, count, codes, labels FROM basket_work_10_level_2
    ) AS itemset
    WHERE id IN (SELECT unnest([lhs, rhs]) FROM basket_work_20_promising)
),
known AS NOT MATERIALIZED (SELECT key, count FROM basket_work_19_keys WHERE size < 3),
shortened AS (
    SELECT rule.rowid AS rule, rule.count, lhs_count, lhs_key, rhs_key, log_limit, unnest(side.items) AS dropped
    FROM basket_work_20_promising AS rule
    JOIN side ON side.id = rule.lhs
    WHERE promising AND lhs_size > 1
),
beaten AS (
    SELECT DISTINCT rule
    FROM shortened
    JOIN known AS shorter ON shorter.key = xor(lhs_key, hash(CAST(dropped + 1 AS INTEGER)))
    JOIN known AS shorter_both ON shorter_both.key = xor(shorter.key, rhs_key)
    WHERE NOT (CAST(shortened.count AS DOUBLE) * shorter.count - CAST(lhs_count AS DOUBLE) * shorter_both.count) * abs(CAST(shortened.count AS DOUBLE) * shorter.count - CAST(lhs_count AS DOUBLE) * shorter_both.count) * shorter.count
        > greatest(-log_limit - 2, 0) * lhs_count * shorter_both.count * (shorter.count - lhs_count) * (shorter.count - shorter_both.count)
),
kept AS (
    SELECT
        candidate.rowid AS rule, itemset, group_id, lhs, rhs, baskets, count, lhs_count, rhs_count, lhs_size, lhs_slots, rhs_slots,
        lhs_key, rhs_key, log_limit, promising AND beaten.rule IS NULL AS promising
    FROM basket_work_20_promising AS candidate
    LEFT JOIN beaten ON beaten.rule = candidate.rowid
)
SELECT
    kept.*, kept.count AS telling_count,
    lhs.items AS lhs_items, rhs.items AS rhs_items,
    lhs.codes AS lhs_codes, rhs.codes AS rhs_codes, lhs.labels AS lhs_labels, rhs.labels AS rhs_labels
FROM (SELECT * FROM kept) AS kept
JOIN side AS lhs ON lhs.id = kept.lhs
JOIN side AS rhs ON rhs.id = kept.rhs;

CREATE OR REPLACE TEMP TABLE basket_work_22_comparisons AS
-- A row compares a rule with a shorter form of it, whose left side may be empty. The rule is `proven` if it passes
-- Fisher's test within the baskets of each shorter form.
WITH known AS MATERIALIZED (SELECT id, key, count, slots FROM basket_work_19_keys WHERE size < 3),
masked AS (
    SELECT
        rule, group_id, promising, lhs, count, telling_count, lhs_count, log_limit, lhs_slots, rhs_slots, rhs_key, empty_key,
        hash(CAST(coalesce((lhs_items)[1], 0) + 1 AS INTEGER)) AS key_1,
        hash(CAST(coalesce((lhs_items)[2], 0) + 1 AS INTEGER)) AS key_2,
        unnest(range(CASE WHEN promising THEN (CAST(1 AS BIGINT) << lhs_size) - 1 ELSE 1 END)) AS mask
    FROM (
    SELECT * FROM basket_work_21_examined WHERE rule % 2 = 0 UNION ALL
    SELECT * FROM basket_work_21_examined WHERE rule % 2 = 1
) AS examined
    JOIN (SELECT group_id, key AS empty_key FROM basket_work_19_keys WHERE id < 0) AS empty USING (group_id)
),
shortened AS (
    SELECT
        *,
        xor(key_1 * CAST((mask >> 0) & 1 AS UBIGINT), xor(key_2 * CAST((mask >> 1) & 1 AS UBIGINT), empty_key)) AS shorter_key
    FROM masked
),
counted AS (
    SELECT
        rule.*, shorter.id AS shorter, shorter.count AS shorter_count, shorter.slots AS kept,
        shorter_both.id AS shorter_itemset, shorter_both.count AS shorter_both
    FROM shortened AS rule
    JOIN known AS shorter ON shorter.key = shorter_key
    JOIN known AS shorter_both ON shorter_both.key = xor(shorter_key, rhs_key)
),
bounded AS (
    SELECT
        *,
        lgamma(lhs_count + 1) + lgamma(shorter_both + 1) + lgamma(shorter_count - lhs_count + 1) + lgamma(shorter_count - shorter_both + 1) - lgamma(shorter_count + 1)
        - lgamma(count + 1) - lgamma(lhs_count - count + 1) - lgamma(shorter_both - count + 1) - lgamma(shorter_count - lhs_count - shorter_both + count + 1) AS first_term
    FROM counted

),
-- The first term of the tail settles nearly every test without the sum. `passed` is NULL for the others.
tested AS (
    SELECT
        *,
        CASE
            WHEN NOT promising OR first_term > log_limit OR telling_count * shorter_count <= lhs_count * shorter_both THEN FALSE
            WHEN telling_count < count AND NOT (CAST(telling_count AS DOUBLE) * shorter_count - CAST(lhs_count AS DOUBLE) * shorter_both) * abs(CAST(telling_count AS DOUBLE) * shorter_count - CAST(lhs_count AS DOUBLE) * shorter_both) * shorter_count
        > greatest(-log_limit - 2, 0) * lhs_count * shorter_both * (shorter_count - lhs_count) * (shorter_count - shorter_both) THEN FALSE
            WHEN first_term + ln(1 / (1 - CAST(lhs_count - count AS DOUBLE) * (shorter_both - count) / (count + 1) / (shorter_count - lhs_count - shorter_both + count + 1))) <= log_limit THEN TRUE
        END AS passed
    FROM bounded
),
-- The sum takes about as long for a few rows as for a full batch, so those that need it are gathered first.
doubtful AS MATERIALIZED (
    SELECT rule, passed, first_term, log_limit, count, lhs_count, shorter_count, shorter_both FROM tested WHERE passed IS NOT TRUE
),
-- PostgreSQL expects billions of rows here. Set apart and made distinct, they cannot mislead it about the join below.
failures AS MATERIALIZED (
    SELECT DISTINCT rule AS failed
    FROM (
        SELECT rule FROM doubtful WHERE NOT passed
        UNION ALL
        SELECT rule
        FROM doubtful
        WHERE passed IS NULL
        GROUP BY rule
        HAVING bool_or(first_term + ln(list_reduce(list_prepend(CAST(1 AS DOUBLE), range(least(lhs_count, shorter_both, count + CAST(20 + ceil(9 * sqrt((CAST(lhs_count AS DOUBLE) / (shorter_count)) * shorter_both * (1 - (CAST(lhs_count AS DOUBLE) / (shorter_count))) * (1 - (CAST(shorter_both AS DOUBLE) / (shorter_count))))) AS BIGINT)) - 1, count - 1, -1)), lambda sum, j: 1 + sum * CAST(lhs_count - j AS DOUBLE) * (shorter_both - j) / (j + 1) / (shorter_count - lhs_count - shorter_both + j + 1))) > log_limit)
    ) AS failing
)
SELECT
    rule, group_id, log_limit, lhs, shorter, shorter_itemset, count, telling_count, lhs_count, shorter_count, shorter_both,
    kept, lhs_slots - kept AS added, rhs_slots,
    failed IS NULL AS proven
FROM counted
LEFT JOIN failures ON failed = rule
WHERE failed IS NULL OR mask = 0;

CREATE OR REPLACE TEMP TABLE basket_work_23_compared_sets AS
-- A row is an itemset that a comparison needs by basket size, under a small key; an empty one keeps its id.
SELECT row_number() OVER (ORDER BY id) AS key, id, items, count
FROM (
    SELECT id, list_filter([i1, i2], lambda element: element IS NOT NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, CAST(NULL AS INTEGER) AS i2, count, codes, labels FROM basket_work_7_level_1 UNION ALL
        SELECT id, i1, i2, count, codes, labels FROM basket_work_10_level_2
    ) AS itemset
    WHERE id IN (SELECT unnest([lhs, shorter, shorter_itemset]) FROM basket_work_22_comparisons)
) AS itemset
UNION ALL
SELECT id, id, list_filter([CAST(NULL AS INTEGER)], lambda element: element IS NOT NULL), count FROM basket_work_19_keys WHERE id < 0;

CREATE OR REPLACE TEMP TABLE basket_work_24_sizes AS
-- A row is a stratum, with its number of baskets and their mean size.
SELECT group_id, stratum, CAST(sum(baskets) AS DOUBLE) AS count, (CAST(sum(products * baskets) AS DOUBLE) / (sum(baskets))) AS size
FROM (
    SELECT CAST(0 AS BIGINT) AS group_id, CAST(CASE WHEN products <= 10 THEN products ELSE 10 + ceil(ln((CAST(products AS DOUBLE) / (10))) / ln(1.2) - 1e-9) END AS INTEGER) AS stratum, products, count(*) AS baskets
    FROM basket_work_3_baskets
    GROUP BY 1, 2, 3
) AS counted
GROUP BY group_id, stratum;

-- A row is a size, with its number of itemsets.
SELECT len(items) AS size, count(*) AS itemsets FROM basket_work_23_compared_sets WHERE len(items) > 0 GROUP BY 1 ORDER BY 1;

CREATE OR REPLACE TEMP TABLE basket_work_25_positions AS
-- A row is a basket with its bit in the bitmaps. No block spans two strata.
-- Baskets are numbered within chunks, so that no window holds them all.
WITH basket AS (
    SELECT rowid AS basket, rowid // 1048576 AS chunk, CAST(CASE WHEN products <= 10 THEN products ELSE 10 + ceil(ln((CAST(products AS DOUBLE) / (10))) / ln(1.2) - 1e-9) END AS INTEGER) AS stratum
    FROM basket_work_3_baskets
),
start AS (
    SELECT stratum, chunk, CAST(sum(blocks) OVER (ORDER BY stratum, chunk) - blocks AS BIGINT) * 63 AS first_bit
    FROM (SELECT stratum, chunk, count(*) // 63 + 1 AS blocks FROM basket GROUP BY stratum, chunk) AS counted
)
SELECT basket, stratum, CAST((first_bit + earlier) // 63 AS INTEGER) AS block, CAST((first_bit + earlier) % 63 AS INTEGER) AS bit_offset
FROM (SELECT *, row_number() OVER (PARTITION BY stratum, chunk ORDER BY basket) - 1 AS earlier FROM basket) AS numbered
JOIN start USING (stratum, chunk);

CREATE OR REPLACE TEMP TABLE basket_work_26_global_bitmaps AS
-- A row is a block of an item's bitmap, which has a bit for each basket. Empty blocks are left out.
-- Read through a materialised CTE, a small table keeps all cores busy.
WITH basket AS MATERIALIZED (
    SELECT items, stratum, block, bit_offset
    FROM basket_work_3_baskets AS basket
    JOIN basket_work_25_positions AS position ON position.basket = basket.rowid
    WHERE len(items) >= 1
),
basket_bit AS (
    SELECT items, stratum, block, (CAST(1 AS BIGINT) << (bit_offset)) AS w0
    FROM (SELECT *, CAST(bit_offset // 63 AS INTEGER) AS word, (CAST(1 AS BIGINT) << (bit_offset % 63)) AS mask FROM basket) AS masked
),
item_bit AS (
    SELECT CAST(item AS BIGINT) AS bitmap_id, stratum, block, w0
    FROM (SELECT unnest(items) AS item, stratum, block, w0 FROM basket_bit) AS entry
)
SELECT block, bitmap_id, min(stratum) AS stratum, bit_or(w0) AS w0
FROM item_bit
JOIN (SELECT DISTINCT CAST(item AS BIGINT) AS bitmap_id FROM (SELECT unnest(items) AS item FROM basket_work_23_compared_sets) AS member) AS wanted USING (bitmap_id)
GROUP BY block, bitmap_id;

CREATE OR REPLACE TEMP TABLE basket_work_27_itemsets AS
-- A row counts the baskets of one stratum that hold an itemset. Counts of 0 are left out.
WITH block AS (
    SELECT
        key, b1.stratum,
        CAST(bit_count(b1.w0) AS REAL) AS count
    FROM (
    SELECT * FROM basket_work_26_global_bitmaps
) AS b1
    JOIN (
        SELECT key, (items)[1] AS i1
        FROM basket_work_23_compared_sets
        WHERE len(items) BETWEEN 1 AND 1
    ) AS itemset ON i1 = b1.bitmap_id
    WHERE TRUE
    UNION ALL
    SELECT
        key, b1.stratum,
        CAST(bit_count(b1.w0 & b2.w0) AS REAL) AS count
    FROM (
    SELECT * FROM basket_work_26_global_bitmaps WHERE block % 2 = 0 UNION ALL
    SELECT * FROM basket_work_26_global_bitmaps WHERE block % 2 = 1
) AS b1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2
        FROM basket_work_23_compared_sets
        WHERE len(items) BETWEEN 2 AND 2
    ) AS itemset ON i1 = b1.bitmap_id
    JOIN (
        SELECT * FROM basket_work_26_global_bitmaps
        WHERE bitmap_id IN (SELECT (items)[2] FROM basket_work_23_compared_sets WHERE len(items) BETWEEN 2 AND 2)
    ) AS b2 ON CAST(b2.bitmap_id AS BIGINT) * 3654435761 + b2.block = CAST(i2 AS BIGINT) * 3654435761 + b1.block
    WHERE TRUE
)
SELECT key, stratum, CAST(sum(count) AS BIGINT) AS count
FROM block
GROUP BY key, stratum
HAVING sum(block.count) > 0;

DROP TABLE IF EXISTS temp.main.basket_work_25_positions;
DROP TABLE IF EXISTS temp.main.basket_work_26_global_bitmaps;

CREATE OR REPLACE TEMP TABLE basket_work_28_size_tests AS
-- A row is a comparison of a rule with a shorter form, made again among baskets of like size.
WITH compared AS (
    SELECT
        comparison.rowid AS comparison, group_id, lhs.key AS lhs_key, kept, added, rhs_slots,
        shorter.key * 8 AS shorter_first, shorter_both.key * 8 AS shorter_both_first
    FROM basket_work_22_comparisons AS comparison
    JOIN basket_work_23_compared_sets AS lhs ON lhs.id = comparison.lhs
    JOIN basket_work_23_compared_sets AS shorter ON shorter.id = comparison.shorter
    JOIN basket_work_23_compared_sets AS shorter_both ON shorter_both.id = comparison.shorter_itemset
),
-- One number is a cheaper join key than two.
size_count AS NOT MATERIALIZED (
    SELECT key * 8 + stratum AS number, count FROM (
    SELECT key, stratum, CAST(count AS DOUBLE) AS count FROM basket_work_27_itemsets
    UNION ALL
    SELECT -1 - group_id, stratum, count FROM basket_work_24_sizes
) AS counted
),
tables AS (
    SELECT
        comparison, CAST(lhs.count AS DOUBLE) AS with_lhs, shorter_both.count AS with_rhs, shorter.count AS total,
        greatest(1e-6, 1 - (CAST(added AS DOUBLE) / (greatest(stratum.size - kept, 1)))) AS odds
    FROM (
    SELECT * FROM compared WHERE comparison % 2 = 0 UNION ALL
    SELECT * FROM compared WHERE comparison % 2 = 1
) AS compared
    JOIN basket_work_27_itemsets AS lhs ON lhs.key = lhs_key
    JOIN basket_work_24_sizes AS stratum ON stratum.group_id = compared.group_id AND stratum.stratum = lhs.stratum
    JOIN size_count AS shorter_both ON shorter_both.number = shorter_both_first + lhs.stratum
    JOIN size_count AS shorter ON shorter.number = shorter_first + lhs.stratum

),
by_chance AS (
    SELECT comparison, sum(mean) AS expected, sum(CASE WHEN least(mean, with_lhs - mean, with_rhs - mean, total - with_lhs - with_rhs + mean) > 1e-9
        THEN total / (total - 1) / (1 / mean + 1 / (with_lhs - mean) + 1 / (with_rhs - mean) + 1 / (total - with_lhs - with_rhs + mean))
        ELSE 0
    END) AS variance
    FROM (SELECT *, 2 * odds * with_lhs * with_rhs / ((total - (1 - odds) * (with_lhs + with_rhs)) + sqrt(greatest(0, (total - (1 - odds) * (with_lhs + with_rhs)) * (total - (1 - odds) * (with_lhs + with_rhs)) + 4 * (1 - odds) * odds * with_lhs * with_rhs))) AS mean FROM tables ) AS fitted
    GROUP BY comparison
)
SELECT
    comparison, rule, lhs, shorter, shorter_itemset, rhs_slots, added, proven, log_limit, expected, variance,
    (CAST(shorter_both AS DOUBLE) / (shorter_count)) AS shorter_confidence,
    least(
        CASE WHEN (telling_count - expected) > 0 AND variance > 0 THEN (telling_count - expected) - (variance + (telling_count - expected)) * ln(1 + (telling_count - expected) / variance) ELSE 0 END,
        CASE WHEN telling_count > expected + 1e-6 THEN
        (telling_count) * ln(greatest(expected, 1e-9) / (telling_count)) + (lhs_count - (telling_count)) * ln((lhs_count - (expected)) / greatest(lhs_count - (telling_count), 1e-9))
    ELSE 0 END,
        CASE WHEN neither > neither - telling_count + expected + 1e-6 THEN
        (neither) * ln(greatest(neither - telling_count + expected, 1e-9) / (neither)) + (shorter_count - lhs_count - (neither)) * ln((shorter_count - lhs_count - (neither - telling_count + expected)) / greatest(shorter_count - lhs_count - (neither), 1e-9))
    ELSE 0 END
    ) AS log_p
FROM (
    SELECT rowid AS comparison, *, shorter_count - lhs_count - shorter_both + telling_count AS neither FROM basket_work_22_comparisons
) AS counted
JOIN by_chance USING (comparison);

CREATE OR REPLACE TEMP TABLE basket_work_29_baskets AS
-- A row is a basket with its voter and its cell: one group, size stratum and value of each control.
-- A voter or a cell has the number of its first basket. A basket without a customer is a voter of its own.
WITH visit AS MATERIALIZED (
    SELECT
        basket, group_id, products, CAST(CASE WHEN products <= 10 THEN products ELSE 10 + ceil(ln((CAST(products AS DOUBLE) / (10))) / ln(1.2) - 1e-9) END AS INTEGER) AS stratum, (CAST(time AS DATE) - DATE '2001-01-01') AS day,
        customer
        , coalesce(CAST(extract(year FROM time) * 12 + extract(month FROM time) AS INTEGER), 0) AS value_1
    FROM (
    SELECT basket.rowid AS basket, 0 AS group_id, items, products, customer, time, store
    FROM basket_work_3_baskets AS basket
    JOIN basket_work_6_by_key AS visit USING (basket_1)
) AS visit
),
cell AS (SELECT group_id, stratum, value_1, min(basket) AS cell FROM visit GROUP BY group_id, stratum, value_1),
voter AS (SELECT customer, min(basket) AS voter FROM visit WHERE customer IS NOT NULL GROUP BY customer)
SELECT
    basket, CAST(coalesce(voter, basket) AS INTEGER) AS voter, voter IS NOT NULL AS known, CAST(cell AS INTEGER) AS cell,
    products, day, group_id, stratum, value_1
FROM visit
JOIN cell USING (group_id, stratum, value_1)
LEFT JOIN voter USING (customer);

CREATE OR REPLACE TEMP TABLE basket_work_30_cells AS
-- A row is a cell, with its baskets and their mean size. c1, c2, ... number the values of the controls.
SELECT
    cell, group_id, stratum, count(*) AS count, avg(CAST(products AS DOUBLE)) AS size
    , CAST(dense_rank() OVER (ORDER BY value_1) AS INTEGER) AS c1
FROM basket_work_29_baskets
GROUP BY cell, group_id, stratum, value_1;

CREATE OR REPLACE TEMP TABLE basket_work_31_ballots AS
-- A row is a comparison of a rule that has passed all tests so far, with the model that gives its chances.
WITH passed AS (
    SELECT rule FROM basket_work_28_size_tests GROUP BY rule HAVING bool_and(proven) AND round(max(log_p), 6) <= min(log_limit)
),
ballot AS (
    SELECT
        comparison, rule, itemset, test.lhs, shorter AS base, shorter_itemset AS whole, expected, variance, count, telling_count,
        CASE WHEN shorter < 0 AND test.rhs_slots > 0 THEN added ELSE 0 END AS crowding,
0 AS skipped
    FROM basket_work_28_size_tests AS test
    JOIN passed USING (rule)
    JOIN basket_work_21_examined AS examined USING (rule)
)
SELECT *, CAST(dense_rank() OVER (ORDER BY whole, base, skipped) AS INTEGER) AS model FROM ballot;

CREATE OR REPLACE TEMP TABLE basket_work_32_itemsets AS
-- A row is an itemset whose baskets the votes need.
SELECT id AS key, items
FROM (
    SELECT id, list_filter([i1, i2, i3], lambda element: element IS NOT NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, CAST(NULL AS INTEGER) AS i2, CAST(NULL AS INTEGER) AS i3, count, codes, labels FROM basket_work_7_level_1 UNION ALL
        SELECT id, i1, i2, CAST(NULL AS INTEGER) AS i3, count, codes, labels FROM basket_work_10_level_2 UNION ALL
        SELECT id, i1, i2, i3, count, codes, labels FROM basket_work_15_level
    ) AS itemset
    WHERE id IN (SELECT unnest([itemset, lhs, base, whole]) FROM basket_work_31_ballots)
) AS itemset;

-- A row is a size, with its number of itemsets.
SELECT len(items) AS size, count(*) AS itemsets FROM basket_work_32_itemsets WHERE len(items) > 0 GROUP BY 1 ORDER BY 1;

CREATE OR REPLACE TEMP TABLE basket_work_33_holders AS
-- A row is an itemset and a basket that holds it.
WITH entry AS MATERIALIZED (
    SELECT item, basket, voter, cell
    FROM (
        SELECT basket, voter, cell, unnest(items) AS item
        FROM basket_work_3_baskets AS listed
        JOIN basket_work_29_baskets AS shopper ON shopper.basket = listed.rowid
    ) AS entry
    WHERE item IN (SELECT unnest(items) FROM basket_work_32_itemsets)
)
SELECT key, e1.basket, e1.voter, e1.cell
FROM entry AS e1
    JOIN (
        SELECT key, (items)[1] AS i1
        FROM basket_work_32_itemsets
        WHERE len(items) BETWEEN 1 AND 1
    ) AS itemset ON i1 = e1.item
    WHERE TRUE
UNION ALL
SELECT key, e1.basket, e1.voter, e1.cell
FROM entry AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2
        FROM basket_work_32_itemsets
        WHERE len(items) BETWEEN 2 AND 2
    ) AS itemset ON i1 = e1.item
    JOIN entry AS e2 ON e2.item = i2 AND e2.basket = e1.basket
    WHERE TRUE
UNION ALL
SELECT key, e1.basket, e1.voter, e1.cell
FROM entry AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2, (items)[3] AS i3
        FROM basket_work_32_itemsets
        WHERE len(items) BETWEEN 3 AND 3
    ) AS itemset ON i1 = e1.item
    JOIN entry AS e2 ON e2.item = i2 AND e2.basket = e1.basket
    JOIN entry AS e3 ON e3.item = i3 AND e3.basket = e1.basket
    WHERE TRUE;

CREATE OR REPLACE TEMP TABLE basket_work_34_models AS
-- A row is a model that some comparison needs.
SELECT DISTINCT model, base, whole, skipped FROM basket_work_31_ballots;

CREATE OR REPLACE TEMP TABLE basket_work_35_cell_counts AS
-- A row counts the baskets of one cell that hold an itemset of some model. Those of an empty itemset are its group's.
WITH counted AS (
    SELECT key, cell, count(*) AS count
    FROM basket_work_33_holders
    WHERE key IN (SELECT base FROM basket_work_34_models UNION ALL SELECT whole FROM basket_work_34_models)
    GROUP BY key, cell
    UNION ALL
    SELECT -1 - group_id, cell, count FROM basket_work_30_cells
)
SELECT key, stratum, c1, CAST(counted.count AS DOUBLE) AS count
FROM counted
JOIN basket_work_30_cells AS cell USING (cell);

CREATE OR REPLACE TEMP TABLE basket_work_36_rates AS
-- A row is a model's rate in one size stratum.
WITH by_stratum AS MATERIALIZED (SELECT key, stratum, sum(count) AS count FROM basket_work_35_cell_counts GROUP BY key, stratum)
SELECT model, base, whole.stratum, whole.count / base.count AS rate
FROM by_stratum AS whole
JOIN basket_work_34_models AS model ON model.whole = whole.key
JOIN by_stratum AS base ON base.key = model.base AND base.stratum = whole.stratum;

CREATE OR REPLACE TEMP TABLE basket_work_37_next_index AS
-- A row is a model's index for one value of control 1: what was bought over what the earlier factors expect.
-- Each earlier factor is averaged over that value's baskets on its own, so the work grows with the sum of their values.
-- Adding 1 to both sides keeps an index near 1 where there is little to go by.
WITH cell AS MATERIALIZED (SELECT * FROM basket_work_35_cell_counts WHERE key IN (SELECT base FROM basket_work_34_models)),
by_size AS (
    SELECT model, value, sum(count * rate) AS expected, sum(count) AS baskets
    FROM basket_work_36_rates AS rate
    JOIN (SELECT key AS base, stratum, c1 AS value, sum(count) AS count FROM cell GROUP BY 1, 2, 3) AS margin USING (base, stratum)
    GROUP BY model, value
),
expected AS (
    SELECT model, value, baskets, expected AS expected
    FROM by_size
),
observed AS (SELECT key, c1 AS value, sum(count) AS observed FROM basket_work_35_cell_counts GROUP BY key, c1)
SELECT
    model, base, value,
    CASE WHEN applies THEN (bought + 1) / (expected + 1) ELSE 1 END AS factor,
    CASE WHEN applies THEN (bought + 1) / (expected + 1) * (greatest(baskets - expected, 0) + 1) / (baskets - bought + 1) ELSE 1 END AS odds
FROM (
    SELECT expected.*, base, coalesce(observed, 0) AS bought, (skipped & 1) = 0 AS applies
    FROM expected
    JOIN basket_work_34_models AS model ON model.model = expected.model
    LEFT JOIN observed ON observed.key = model.whole AND observed.value = expected.value
) AS compared;

CREATE OR REPLACE TEMP TABLE basket_work_38_votes AS
-- A row is a rule with its weakest comparison when each customer has one vote: without and with the controls.
-- A customer's vote is the share of their baskets with the left side that have the right side too.
WITH weight AS MATERIALIZED (
    SELECT key AS lhs, voter, (CAST(1 AS DOUBLE) / (count(*))) AS weight
    FROM basket_work_33_holders
    WHERE key IN (SELECT lhs FROM basket_work_31_ballots)
    GROUP BY key, voter
),
observed AS (
    SELECT rule, sum(baskets * weight) AS votes, count(*) AS customers
    FROM (SELECT key, voter, count(*) AS baskets FROM basket_work_33_holders GROUP BY key, voter) AS held
    JOIN (SELECT DISTINCT rule, itemset, lhs FROM basket_work_31_ballots) AS rule ON rule.itemset = held.key
    JOIN weight USING (lhs, voter)
    GROUP BY rule
),
lhs_cell AS (
    SELECT lhs, cell, sum(weight) AS weight, count(*) AS with_lhs
    FROM (SELECT key AS lhs, voter, cell FROM basket_work_33_holders) AS held
    JOIN weight USING (lhs, voter)
    GROUP BY lhs, cell
),
by_cell AS (
    SELECT
        comparison, weight, rate, least(1, rate * greatest(1 * index_1.factor, 1 * index_1.odds / (1 - rate + rate * 1 * index_1.odds))) AS chance,
        -- The more of a cell's baskets have the left side, the less they differ from the cell as a whole.
        greatest(1e-6, 1 - crowding / size) / (1 - least(1 - 1e-6, crowding / size) * with_lhs / cell.count) AS room
    FROM lhs_cell
    JOIN basket_work_30_cells AS cell USING (cell)
    JOIN basket_work_31_ballots AS ballot USING (lhs)
    JOIN basket_work_36_rates AS rate ON rate.model = ballot.model AND rate.stratum = cell.stratum
    JOIN basket_work_37_next_index AS index_1 ON index_1.model = ballot.model AND index_1.value = cell.c1


),
by_chance AS (
    SELECT comparison, sum(weight * rate * room / (1 - rate * (1 - room))) AS plain, sum(weight * chance * room / (1 - chance * (1 - room))) AS controlled
    FROM by_cell
    GROUP BY comparison
),
tested AS (
    SELECT rule, customers, voters, plain, controlled, expected, variance, votes * telling_count / count AS votes
    FROM basket_work_31_ballots AS ballot
    JOIN by_chance USING (comparison)
    JOIN observed USING (rule)
    JOIN (SELECT lhs, count(*) AS voters FROM weight GROUP BY lhs) AS electorate USING (lhs)
),
bounded AS (
    SELECT
        rule, customers,
        CASE WHEN votes > plain + 1e-6 THEN
        (votes) * ln(greatest(plain, 1e-9) / (votes)) + (voters - (votes)) * ln((voters - (plain)) / greatest(voters - (votes), 1e-9))
    ELSE 0 END AS by_customer,
        CASE WHEN votes > controlled + 1e-6 THEN
        (votes) * ln(greatest(controlled, 1e-9) / (votes)) + (voters - (votes)) * ln((voters - (controlled)) / greatest(voters - (votes), 1e-9))
    ELSE 0 END AS by_control
    FROM tested
)
SELECT
    rule,
max(customers) AS customers,
    round(max(by_customer), 6) AS by_customer,
round(max(by_control), 6) AS by_control
FROM bounded
GROUP BY rule;

CREATE OR REPLACE TEMP TABLE basket_work_39_verdicts AS
-- A row is an examined rule with its verdict. Logarithms are rounded, so that the order of summing does not show.
WITH weakest AS (
    SELECT
        rule,
        bool_and(proven) AS proven,
        greatest(round(max(CASE WHEN shorter < 0 THEN expected END), 7), 1e-7) AS expected_count,
        round(max(CASE WHEN shorter < 0 THEN test.log_p END), 6) AS log_p,
        round(max(test.log_p), 6) AS by_size,
        max(shorter_confidence) AS best_shorter
    FROM basket_work_28_size_tests AS test
    GROUP BY rule
),
tested AS (
    SELECT
        examined.*, proven, expected_count, log_p, best_shorter,
        CASE
            WHEN NOT proven THEN 'unproven'
            WHEN by_size > log_limit THEN 'basket size'
            WHEN by_customer > log_limit THEN 'few customers'
            WHEN by_control > log_limit THEN 'store or season'
        END AS failure,
        greatest(by_size, by_customer, by_control) AS weakest_log_p,
        customers
    FROM basket_work_21_examined AS examined
    JOIN weakest USING (rule)
    LEFT JOIN basket_work_38_votes AS votes USING (rule)
)
SELECT
    itemset, lhs_items || rhs_items AS items, lhs_codes, rhs_codes, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, customers, expected_count,
    CASE
        WHEN failure IS NOT NULL THEN failure
        WHEN row_number() OVER (
            PARTITION BY itemset ORDER BY failure IS NULL DESC, (CAST(count AS DOUBLE) / (lhs_count)) DESC, rhs_count, lhs_codes
        ) > 1 THEN 'mirror'
        ELSE 'top'
    END AS verdict,
    CASE WHEN proven THEN (log_limit - CAST('-2.995732273553991' AS DOUBLE PRECISION) - weakest_log_p) / ln(10) END AS evidence,
    exp(least(0, log_p - log_limit + CAST('-2.995732273553991' AS DOUBLE PRECISION))) AS size_p_value,
    CASE WHEN proven THEN (CAST(count AS DOUBLE) / (lhs_count)) - best_shorter END AS improvement
FROM tested;

SET disabled_optimizers = '';

DROP TABLE IF EXISTS temp.main.basket_work_19_keys;
DROP TABLE IF EXISTS temp.main.basket_work_20_promising;
DROP TABLE IF EXISTS temp.main.basket_work_21_examined;
DROP TABLE IF EXISTS temp.main.basket_work_22_comparisons;
DROP TABLE IF EXISTS temp.main.basket_work_24_sizes;
DROP TABLE IF EXISTS temp.main.basket_work_28_size_tests;
DROP TABLE IF EXISTS temp.main.basket_work_29_baskets;
DROP TABLE IF EXISTS temp.main.basket_work_30_cells;
DROP TABLE IF EXISTS temp.main.basket_work_31_ballots;
DROP TABLE IF EXISTS temp.main.basket_work_32_itemsets;
DROP TABLE IF EXISTS temp.main.basket_work_33_holders;
DROP TABLE IF EXISTS temp.main.basket_work_34_models;
DROP TABLE IF EXISTS temp.main.basket_work_35_cell_counts;
DROP TABLE IF EXISTS temp.main.basket_work_36_rates;
DROP TABLE IF EXISTS temp.main.basket_work_37_next_index;
DROP TABLE IF EXISTS temp.main.basket_work_38_votes;

-- A row is a verdict with its number of rules.
SELECT verdict, count(*) AS rules FROM basket_work_39_verdicts GROUP BY verdict ORDER BY verdict;

SELECT current_setting('disabled_optimizers') AS value;

SET disabled_optimizers = 'join_order,build_side_probe_side';

CREATE OR REPLACE TEMP TABLE basket_work_40_refunds AS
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

-- The one row totals the money of a run.
WITH total AS (
    SELECT
        coalesce(sum(value) FILTER (WHERE value > 0), 0) AS sold,
        coalesce(-sum(value) FILTER (WHERE value < 0), 0) AS refunded,
        (SELECT coalesce(sum(refunded), 0) FROM basket_work_40_refunds) AS matched,
        count(*) FILTER (WHERE bought AND value IS NULL) AS without_value
    FROM basket_work_5_purchases
)
SELECT
    CAST(sold - matched AS DOUBLE) AS revenue,
    CAST(refunded AS DOUBLE) AS refunded,
    CAST(refunded - matched AS DOUBLE) AS unmatched,
    without_value
FROM total;

CREATE OR REPLACE TEMP TABLE basket_work_41_net_values AS
-- A row is an item in a basket, with its value net of refunds; NULL if it has no price. Rare items only with `every_item`.
-- A category has the value of its products.
WITH net AS (
    SELECT
        basket.rowid AS basket, code.id AS item,
        TRY_CAST(sum(CASE WHEN value < 0 THEN 0 ELSE value - coalesce(refunded, 0) END) AS DECIMAL(18, 6)) AS value
    FROM (SELECT rowid AS purchase, * FROM basket_work_5_purchases WHERE bought) AS purchase
    JOIN basket_work_2_codes AS code USING (item_key)
    JOIN basket_work_3_baskets AS basket USING (basket_1)
    LEFT JOIN basket_work_40_refunds USING (purchase)
    GROUP BY basket.rowid, code.id
)
SELECT * FROM net;

CREATE OR REPLACE TEMP TABLE basket_work_42_rhs_values AS
-- A row is a right side, with the sum of its items' median values in a basket; NULL if one has no price.
WITH member AS (
    SELECT codes, unnest(items) AS item FROM (
    SELECT id, list_filter([i1], lambda element: element IS NOT NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, count, codes, labels FROM basket_work_7_level_1
    ) AS itemset
    WHERE id IN (SELECT rhs FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_17_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_18_rules
) AS rule)
) AS side
),
typical AS (
    SELECT item, median(CAST(value AS DOUBLE)) AS value
    FROM basket_work_41_net_values
    WHERE item IN (SELECT item FROM member)
    GROUP BY item
)
SELECT codes AS rhs, CASE WHEN count(value) = count(*) THEN sum(value) END AS median_value
FROM member
LEFT JOIN typical USING (item)
GROUP BY codes;

CREATE OR REPLACE TEMP TABLE basket_work_43_revenues AS
-- A row is the itemset of an examined rule, with the net value of its items in the baskets that hold them all.
WITH examined AS MATERIALIZED (
    SELECT itemset AS key, list_reverse_sort(items) AS items
    FROM (
        SELECT itemset, any_value(items) AS items
        FROM basket_work_39_verdicts
        WHERE verdict NOT IN ('unproven', 'basket size') OR (SELECT sum(count) FROM basket_work_39_verdicts) <= 3000000
        GROUP BY itemset
    ) AS examined
),
entry AS MATERIALIZED (
    SELECT * FROM basket_work_41_net_values WHERE item IN (SELECT unnest(items) FROM examined)
),
held AS (
    SELECT
        key, e1.basket,
        CASE WHEN coalesce(e1.value, e2.value) IS NOT NULL
            THEN coalesce(e1.value, 0) + coalesce(e2.value, 0)
        END AS value
    FROM entry AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2
        FROM examined
        WHERE len(items) BETWEEN 2 AND 2
    ) AS itemset ON i1 = e1.item
    JOIN entry AS e2 ON e2.item = i2 AND e2.basket = e1.basket
    WHERE TRUE
    UNION ALL
    SELECT
        key, e1.basket,
        CASE WHEN coalesce(e1.value, e2.value, e3.value) IS NOT NULL
            THEN coalesce(e1.value, 0) + coalesce(e2.value, 0) + coalesce(e3.value, 0)
        END AS value
    FROM entry AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2, (items)[3] AS i3
        FROM examined
        WHERE len(items) BETWEEN 3 AND 3
    ) AS itemset ON i1 = e1.item
    JOIN entry AS e2 ON e2.item = i2 AND e2.basket = e1.basket
    JOIN entry AS e3 ON e3.item = i3 AND e3.basket = e1.basket
    WHERE TRUE
)
SELECT key AS itemset, sum(value) AS revenue FROM held GROUP BY key;

SET disabled_optimizers = '';

CREATE OR REPLACE TEMP TABLE basket_work_44_ranks AS
-- A row is a rule of the short list with its rank: each new finding comes before any variation of an earlier one.
WITH rule AS MATERIALIZED (
    -- A finding is best stated by its shortest rule, but the rule with most evidence always leads.
    SELECT *, row_number() OVER (ORDER BY by_evidence > 1, size, by_evidence) AS precedence
    FROM (
        SELECT
            lhs_codes, rhs_codes, len(items) AS size,
            (CAST(count AS DOUBLE) / (lhs_count)) * (CAST(count AS DOUBLE) / (rhs_count)) AS squared_cosine,
            row_number() OVER (ORDER BY evidence DESC, count DESC, lhs_codes, rhs_codes) AS by_evidence
        FROM basket_work_39_verdicts
        WHERE verdict = 'top'
    ) AS trusted
),
member AS MATERIALIZED (
    SELECT precedence, squared_cosine, TRUE AS on_left, unnest(string_split(lhs_codes, chr(31))) AS item FROM rule
    UNION ALL
    SELECT precedence, squared_cosine, FALSE AS on_left, unnest(string_split(rhs_codes, chr(31))) AS item FROM rule
),
best AS MATERIALIZED (SELECT item, min(precedence) AS first_rule, max(squared_cosine) AS closest FROM member GROUP BY item),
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
topic AS (SELECT DISTINCT precedence, family AS topic, FALSE AS crosses FROM member JOIN family USING (item)),
-- The first rule on a topic is the finding, and later ones are its variations.
varied AS (
    SELECT precedence, max(topic_turn) AS topic_turn, bool_and(crosses) AS crosses
    FROM (SELECT precedence, crosses, row_number() OVER (PARTITION BY topic ORDER BY precedence) AS topic_turn FROM topic) AS turns
    GROUP BY precedence
),
-- Among equals, a best-seller's second rule waits for every other item's first.
repeated AS (
    SELECT precedence, topic_turn, crosses, max(item_turn) AS item_turn
    FROM (
        SELECT precedence, topic_turn, crosses, row_number() OVER (PARTITION BY item, topic_turn, crosses ORDER BY precedence) AS item_turn
        FROM member
        JOIN varied USING (precedence)
    ) AS turns
    GROUP BY precedence, topic_turn, crosses
),
-- Rules within a category have far more evidence than those across, and tell less. So the two kinds alternate.
alternated AS (
    SELECT
        lhs_codes, rhs_codes, topic_turn, item_turn, by_evidence,
        row_number() OVER (PARTITION BY topic_turn, item_turn, crosses ORDER BY by_evidence) AS kind_turn
    FROM repeated
    JOIN rule USING (precedence)
)
SELECT lhs_codes, rhs_codes, row_number() OVER (ORDER BY topic_turn, item_turn, kind_turn, by_evidence) AS rank
FROM alternated;

CREATE OR REPLACE TEMP TABLE basket_work_45_scores AS
-- A row is a product, with its customers and the money in its baskets.
WITH product AS (SELECT id AS item, code FROM basket_work_4_items WHERE kind = 'product'),
visit AS MATERIALIZED (
    SELECT customer, items
    FROM (
    SELECT basket.rowid AS basket, 0 AS group_id, items, products, customer, time, store
    FROM basket_work_3_baskets AS basket
    JOIN basket_work_6_by_key AS visit USING (basket_1)
) AS visit
    WHERE customer IS NOT NULL
),
-- Numbers are cheaper to tell apart than texts.
customer AS MATERIALIZED (
    SELECT customer, CAST(row_number() OVER (ORDER BY customer) AS INTEGER) AS number FROM (SELECT DISTINCT customer FROM visit) AS known
),
reach AS (
    SELECT item, count(DISTINCT number) AS customers
    FROM (SELECT number, unnest(items) AS item FROM visit JOIN customer USING (customer)) AS bought
    GROUP BY item
),
entry AS NOT MATERIALIZED (
    SELECT basket, item, value FROM basket_work_41_net_values
),
basket AS MATERIALIZED (SELECT basket, count(*) AS size, coalesce(sum(value), 0) AS total FROM entry GROUP BY basket),
-- What is left of the average basket of each size without one average item.
usual AS (
    SELECT size, TRY_CAST((CAST(sum(total) * (size - 1) AS DOUBLE) / (count(*) * size)) AS DECIMAL(18, 6)) AS usual_rest FROM basket GROUP BY size
),
worth AS (
    SELECT
        item,
        CAST(sum(value) AS DOUBLE) AS revenue,
        (CAST(sum(total) - coalesce(sum(value), 0) AS DOUBLE) / (count(*))) AS rest_value,
        (CAST(sum(usual_rest) AS DOUBLE) / (count(*))) AS usual_rest_value
    FROM entry
    JOIN (SELECT basket, total, usual_rest FROM basket JOIN usual USING (size)) AS compared USING (basket)
    GROUP BY item
)
SELECT
    coalesce(customers, 0) AS customers, (SELECT count(*) FROM customer) AS all_customers,
    revenue, rest_value, usual_rest_value,
    code AS item
FROM product
LEFT JOIN reach USING (item)
LEFT JOIN worth USING (item);

-- The one row has the last time of sale, stray dates aside.
WITH daily AS (
    SELECT CAST(time AS DATE) AS day, max(time) AS time, count(*) AS baskets
    FROM basket_work_6_by_key
    WHERE time IS NOT NULL
    GROUP BY 1
),
bulk AS (
    SELECT min(day) AS last_day
    FROM (SELECT day, sum(baskets) OVER (ORDER BY day) AS so_far FROM daily) AS running
    WHERE 100 * so_far >= 99 * (SELECT sum(baskets) FROM daily)
)
SELECT max(time) AS time FROM daily CROSS JOIN bulk WHERE (day - last_day) <= 180;

CREATE OR REPLACE TEMP TABLE basket_work_46_in_order AS
-- A row is a visit of a known customer. One without a usable time comes before their others.
WITH dated AS (
    SELECT
        basket.rowid AS basket, basket_1, customer AS customer_key,
        CASE WHEN time <= TIMESTAMP '2024-07-06 07:00:00' THEN time END AS time
    FROM basket_work_3_baskets AS basket
    JOIN basket_work_6_by_key AS visit USING (basket_1)
    WHERE customer IS NOT NULL
),
customer AS (
    SELECT customer_key, CAST(row_number() OVER (ORDER BY customer_key) AS INTEGER) AS customer, count(*) AS visits
    FROM dated
    GROUP BY customer_key
),
ordered AS (
    SELECT *, row_number() OVER (PARTITION BY customer ORDER BY time NULLS FIRST, CAST(basket_1 AS TEXT) COLLATE "binary") AS visit
    FROM dated
    JOIN customer USING (customer_key)
)
SELECT customer, customer_key, visit, visits, time, CAST(time AS DATE) AS day, items, products
FROM basket_work_3_baskets AS listed
JOIN ordered ON ordered.basket = listed.rowid;

CREATE OR REPLACE TEMP TABLE basket_work_47_trial_items AS
-- A row is a product in the last basket of one of the latest customers to come back. A third of each are hidden.
WITH trial AS (
    SELECT customer, customer_key, items, products
    FROM basket_work_46_in_order
    WHERE visit = visits AND visits > 1 AND products > 1
    ORDER BY time DESC NULLS LAST, customer
    LIMIT 400
)
SELECT
    customer AS cart, customer_key, code AS item,
    3 * row_number() OVER (PARTITION BY customer ORDER BY md5(concat(customer_key, chr(31), code))) <= products + 1 AS hidden
FROM (SELECT customer, customer_key, products, unnest(items) AS id FROM trial) AS entry
JOIN basket_work_4_items AS mined USING (id)
WHERE kind = 'product';

CREATE OR REPLACE TEMP TABLE basket_work_48_earlier_visits AS
-- A row is a visit of those customers before their last.
SELECT customer, customer_key, visit, visits - 1 AS visits, time, day, items, products
FROM basket_work_46_in_order
WHERE visit < visits AND customer IN (SELECT cart FROM basket_work_47_trial_items);

CREATE OR REPLACE TEMP TABLE basket_work_49_habits AS
-- A row is an item that a customer has bought. `share` is the part of their visits with it, recent ones weighing
-- more; `place` is 1 for their most usual item.
WITH run_item AS (
    SELECT *, NOT excluded AS offered
    FROM (
-- A row is an item of the run.
SELECT item, kind, label, count, FALSE AS excluded
FROM (
-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, 900 AS baskets
FROM basket_work_4_items
) AS item
    ) AS item
),
known AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY count DESC, CAST(item AS TEXT) COLLATE "binary" ASC) AS id,
        CAST(item AS TEXT) COLLATE "binary" AS code, item, coalesce(label, item) AS label, count,
        offered AND kind = 'product' AS offered
    FROM run_item
),
trip AS MATERIALIZED (
    SELECT customer, items, day, visits - visit < 10 AS is_recent, CAST(floor(1e6 * 1 * power(CAST(0.5 AS DOUBLE), least((CAST(visits - visit AS DOUBLE) / (15)), 40)) + 0.5) AS BIGINT) AS weight
    FROM basket_work_48_earlier_visits
    WHERE customer % 1 = 0
),
shopper AS (
    SELECT
        customer, count(*) FILTER (WHERE is_recent) AS recent_visits,
        CAST(sum(weight) AS BIGINT) + 2000000 AS total
    FROM trip
    GROUP BY customer
),
bought AS (
    SELECT
        customer, mined_id, count(*) AS purchases, count(*) FILTER (WHERE is_recent) AS recent_purchases,
        CAST(sum(weight) AS BIGINT) AS weight, max(day) AS last_day
    FROM (SELECT customer, day, is_recent, weight, unnest(items) AS mined_id FROM trip) AS entry
    GROUP BY customer, mined_id
)
SELECT
    customer, CAST(id AS INTEGER) AS id, (CAST(weight AS DOUBLE) / (total)) AS share, last_day,
    CAST(row_number() OVER (PARTITION BY customer ORDER BY offered DESC, weight DESC, id) AS INTEGER) AS place,
    CAST("purchases" AS INTEGER) AS "purchases",
    CAST("recent_purchases" AS INTEGER) AS "recent_purchases",
    CAST("recent_visits" AS INTEGER) AS "recent_visits"
FROM bought
JOIN (
    SELECT mined.id AS mined_id, known.id, offered
    FROM basket_work_4_items AS mined
    JOIN known USING (code)
    WHERE kind = 'product'
) AS renumbered USING (mined_id)
JOIN shopper USING (customer);

-- The one row has, for each weight, the discounted gain of the hidden items. Each cart counts once.
WITH run_item AS (
    SELECT *, NOT excluded AS offered
    FROM (
-- A row is an item of the run.
SELECT item, kind, label, count, FALSE AS excluded
FROM (
-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, 900 AS baskets
FROM basket_work_4_items
) AS item
    ) AS item
),
given AS (
    SELECT cart, item FROM (SELECT cart, item FROM basket_work_47_trial_items WHERE NOT hidden) AS line WHERE cart % 1 = 0
),
known AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY count DESC, CAST(item AS TEXT) COLLATE "binary" ASC) AS id,
        CAST(item AS TEXT) COLLATE "binary" AS code, item, coalesce(label, item) AS label, count,
        offered AND kind = 'product' AS offered
    FROM run_item
),
held AS MATERIALIZED (
    SELECT DISTINCT given.cart, known.id
    FROM given
    LEFT JOIN known ON known.code = given.item
),
owner AS MATERIALIZED (
    SELECT cart, customer, size, visits
    FROM (SELECT cart, count(*) AS size FROM held GROUP BY cart) AS sized
    JOIN (SELECT DISTINCT cart, customer_key FROM basket_work_47_trial_items) AS named USING (cart)
    JOIN (SELECT customer, customer_key, visits FROM basket_work_48_earlier_visits WHERE visit = 1) AS shopper USING (customer_key)
),
run_rule AS (
-- A row is a rule with one item on its left.
SELECT *
FROM (
-- A row is a rule that the run recommends by.
SELECT '' AS lhs, '' AS rhs, 1 AS count, 1 AS lhs_count, 1 AS rhs_count, 1 AS baskets, CAST(NULL AS DOUBLE) AS strength WHERE FALSE
UNION ALL
SELECT lhs, rhs, count, lhs_count, rhs_count, baskets, CAST(NULL AS DOUBLE)
FROM (
-- A row is a rule as it is stored, with the names and counts of its sides.
SELECT
    'sales' AS name, 900 AS baskets,
    lhs.codes AS lhs, rhs.codes AS rhs,
    rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count
FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_17_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_18_rules
) AS rule
JOIN (
    SELECT id, codes, labels, count FROM basket_work_7_level_1 UNION ALL
    SELECT id, codes, labels, count FROM basket_work_10_level_2

) AS lhs ON lhs.id = rule.lhs
JOIN (
    SELECT id, codes, labels, count FROM basket_work_7_level_1

) AS rhs ON rhs.id = rule.rhs
) AS rule
) AS rule
WHERE strpos(lhs, chr(31)) = 0 AND count >= 6
),
-- A wider right side adds nothing: each of its items has a rule of its own. A partner replaces the same plain rule.
placed AS (
    SELECT
        lhs, rhs, rule.count, lhs_count, rhs_count, baskets, target,
        dense_rank() OVER (ORDER BY CAST(lhs AS TEXT) COLLATE "binary" ASC) AS side,
        strength IS NOT NULL AS is_partner,
        coalesce(strength, power(CAST(rule.count AS DOUBLE) / lhs_count, 2) * rule.count / rhs_count) AS strength
    FROM run_rule AS rule
    -- Unless a CTE's key is visibly unique, PostgreSQL expects each row to meet a 200th of it, and plans for billions.
    JOIN (SELECT code, min(id) AS target FROM known WHERE offered GROUP BY code) AS offer ON offer.code = rule.rhs
    LEFT JOIN (
        SELECT DISTINCT CAST(lhs AS TEXT) COLLATE "binary" AS product, CAST(rhs AS TEXT) COLLATE "binary" AS partner FROM run_rule WHERE strength IS NOT NULL
    ) AS twin ON product = lhs AND partner = rhs
    WHERE strength IS NOT NULL OR partner IS NULL
),
-- Votes are whole numbers, so that their sum does not depend on the order of adding.
weighed AS (
    SELECT *, strpos(lhs, chr(31)) = 0 AS single,
        CAST(floor(1e15 * strength / rank() OVER (PARTITION BY side ORDER BY is_partner DESC, strength DESC)) AS BIGINT) AS vote
    FROM placed
),
numbered AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY vote DESC, single DESC, side ASC, target ASC) AS number FROM weighed
),
voter AS MATERIALIZED (
    SELECT * FROM numbered
),
side_item AS MATERIALIZED (
    SELECT side, known.id, known.code, known.label
    FROM (SELECT side, unnest(string_split(lhs, chr(31))) AS item FROM (SELECT DISTINCT side, lhs FROM voter) AS side) AS part
    JOIN known ON known.code = part.item
),
-- A cart is tried against a left side only if it holds that side's rarest and commonest items.
tried AS MATERIALIZED (
    SELECT rare.cart, side, size
    FROM (SELECT side, count(*) AS size, max(id) AS rarest, min(id) AS commonest FROM side_item GROUP BY side) AS ends
    JOIN held AS rare ON rare.id = rarest
    WHERE EXISTS (SELECT 1 FROM held WHERE held.cart = rare.cart AND held.id = commonest)
),
matched AS (
    SELECT cart, side FROM tried WHERE size <= 2
    UNION ALL
    SELECT cart, side
    FROM tried
    JOIN side_item USING (side)
    WHERE size > 2 AND EXISTS (SELECT 1 FROM held WHERE held.cart = tried.cart AND held.id = side_item.id)
    GROUP BY cart, side, size
    HAVING count(*) = size
),
-- Each item of the cart has a vote. Longer rules repeat each other, so only the best of them counts.
voted AS (
    SELECT
        cart, target AS id, min(number) AS best_rule,
        CAST(sum(CASE WHEN single THEN vote ELSE 0 END) + max(CASE WHEN single THEN 0 ELSE vote END) AS DOUBLE) AS votes
    FROM matched
    JOIN voter USING (side)
    GROUP BY cart, target
),
candidate AS (
    SELECT cart, id, best_rule, power(votes / 1e15, (CAST(1 AS DOUBLE) / (3))) AS by_votes, coalesce(share, 0) AS share
    FROM voted
    LEFT JOIN owner USING (cart)
    LEFT JOIN basket_work_49_habits AS habit USING (customer, id)
    UNION ALL
    SELECT cart, id, NULL, 0, share
    FROM basket_work_49_habits AS habit
    JOIN owner USING (customer)
    WHERE place <= size + 10 AND id IN (SELECT id FROM known WHERE offered)
        AND NOT EXISTS (SELECT 1 FROM voted WHERE voted.cart = owner.cart AND voted.id = habit.id)
),
competing AS MATERIALIZED (
    SELECT * FROM candidate WHERE NOT EXISTS (SELECT 1 FROM held WHERE held.cart = candidate.cart AND held.id = candidate.id)
),
wanted AS (
    SELECT cart, id, count(*) OVER (PARTITION BY cart) AS hidden_items
    FROM basket_work_47_trial_items AS trial
    JOIN known ON known.code = trial.item
    WHERE hidden
),
placed_hidden AS (
    SELECT
        hidden_items,
        count(*) FILTER (WHERE rival.by_votes + CAST('0.03125' AS DOUBLE PRECISION) * rival.share >= own.by_votes + CAST('0.03125' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_1,
        count(*) FILTER (WHERE rival.by_votes + CAST('0.0625' AS DOUBLE PRECISION) * rival.share >= own.by_votes + CAST('0.0625' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_2,
        count(*) FILTER (WHERE rival.by_votes + CAST('0.125' AS DOUBLE PRECISION) * rival.share >= own.by_votes + CAST('0.125' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_3,
        count(*) FILTER (WHERE rival.by_votes + CAST('0.25' AS DOUBLE PRECISION) * rival.share >= own.by_votes + CAST('0.25' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_4,
        count(*) FILTER (WHERE rival.by_votes + CAST('0.5' AS DOUBLE PRECISION) * rival.share >= own.by_votes + CAST('0.5' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_5,
        count(*) FILTER (WHERE rival.by_votes + CAST('1.0' AS DOUBLE PRECISION) * rival.share >= own.by_votes + CAST('1.0' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_6,
        count(*) FILTER (WHERE rival.by_votes + CAST('2.0' AS DOUBLE PRECISION) * rival.share >= own.by_votes + CAST('2.0' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_7,
        count(*) FILTER (WHERE rival.by_votes + CAST('4.0' AS DOUBLE PRECISION) * rival.share >= own.by_votes + CAST('4.0' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_8
    FROM competing AS rival
    JOIN (SELECT * FROM competing JOIN wanted USING (cart, id)) AS own USING (cart)
    GROUP BY cart, own.id, hidden_items
)
SELECT
    coalesce(sum(CASE WHEN rank_1 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_1 AS DOUBLE)) / hidden_items) END), 0) AS gain_1,
    coalesce(sum(CASE WHEN rank_2 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_2 AS DOUBLE)) / hidden_items) END), 0) AS gain_2,
    coalesce(sum(CASE WHEN rank_3 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_3 AS DOUBLE)) / hidden_items) END), 0) AS gain_3,
    coalesce(sum(CASE WHEN rank_4 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_4 AS DOUBLE)) / hidden_items) END), 0) AS gain_4,
    coalesce(sum(CASE WHEN rank_5 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_5 AS DOUBLE)) / hidden_items) END), 0) AS gain_5,
    coalesce(sum(CASE WHEN rank_6 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_6 AS DOUBLE)) / hidden_items) END), 0) AS gain_6,
    coalesce(sum(CASE WHEN rank_7 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_7 AS DOUBLE)) / hidden_items) END), 0) AS gain_7,
    coalesce(sum(CASE WHEN rank_8 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_8 AS DOUBLE)) / hidden_items) END), 0) AS gain_8
FROM placed_hidden;

DROP TABLE IF EXISTS temp.main.basket_work_47_trial_items;
DROP TABLE IF EXISTS temp.main.basket_work_48_earlier_visits;
DROP TABLE IF EXISTS temp.main.basket_work_49_habits;

CREATE OR REPLACE TEMP TABLE basket_work_50_repurchases AS
-- A row is a product, with the Kaplan-Meier estimate of the wait from a customer's first purchase to their second.
WITH named AS NOT MATERIALIZED (
    SELECT id, code FROM basket_work_4_items WHERE kind = 'product'
),
purchase AS NOT MATERIALIZED (
    SELECT *
    FROM (
        SELECT customer, CAST((CAST(TIMESTAMP '2024-07-06 07:00:00' AS DATE) - CAST(day AS DATE)) AS INTEGER) AS age, unnest(items) AS id
        FROM basket_work_46_in_order
        WHERE day IS NOT NULL
    ) AS entry
    WHERE id IN (SELECT id FROM named)
),
buyer AS MATERIALIZED (
    SELECT customer, id, max(age) AS first_age, min(age) AS last_age FROM purchase GROUP BY customer, id
),
came_back AS MATERIALIZED (
    SELECT id, first_age - max(age) AS days
    FROM purchase
    JOIN (SELECT * FROM buyer WHERE last_age < first_age) AS repeater USING (customer, id)
    WHERE age < first_age
    GROUP BY customer, id, first_age
),
product AS MATERIALIZED (
    SELECT id, count(*) AS customers, count(*) FILTER (WHERE last_age < first_age) AS repeat_customers FROM buyer GROUP BY id
),
-- A customer is watched until they buy again, or until the data ends.
leaving AS (
    SELECT id, days, CAST(sum(returned) AS BIGINT) AS returned, count(*) AS customers
    FROM (
        SELECT id, days, 1 AS returned FROM came_back
        UNION ALL
        SELECT id, first_age, 0 FROM buyer WHERE last_age = first_age AND id IN (SELECT id FROM product WHERE repeat_customers > 0)
    ) AS watched
    GROUP BY id, days
),
step AS (
    SELECT id, days, at_risk, ln(greatest(1 - (CAST(returned AS DOUBLE) / (at_risk)), 1e-30)) AS log_staying
    FROM (
        SELECT *, sum(customers) OVER (PARTITION BY id ORDER BY days DESC ROWS UNBOUNDED PRECEDING) AS at_risk FROM leaving
    ) AS counted
    WHERE returned > 0
),
curve AS (
    SELECT id, days, 1 - exp(log_away) AS share, max(1 - exp(log_away)) OVER (PARTITION BY id) AS final_share
    FROM (SELECT *, sum(log_staying) OVER (PARTITION BY id ORDER BY days ROWS UNBOUNDED PRECEDING) AS log_away FROM step) AS summed
    JOIN product USING (id)
    -- Those at risk are the share still away, times the share that could be watched this long.
    WHERE at_risk + 1e-9 >= CAST('0.2' AS DOUBLE PRECISION) * customers * exp(log_away - log_staying)
),
estimate AS (
    SELECT id, max(final_share) AS repeat_rate, min(days) AS days_between FROM curve WHERE share + 1e-9 >= final_share / 2 GROUP BY id
)
SELECT
    code AS item, customers, repeat_customers,
    round(coalesce(repeat_rate, 0), 9) AS repeat_rate, CAST(days_between AS DOUBLE) AS days_between
FROM product
JOIN named USING (id)
LEFT JOIN estimate USING (id);

-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, 900 AS baskets
FROM basket_work_4_items;

-- A row is a frequent itemset as it is stored.
SELECT 'sales' AS name, 900 AS baskets, *
FROM (
    SELECT codes AS items, labels, 1 AS size, count FROM basket_work_7_level_1 UNION ALL
    SELECT codes AS items, labels, 2 AS size, count FROM basket_work_10_level_2 UNION ALL
    SELECT codes AS items, labels, 3 AS size, count FROM basket_work_15_level
) AS itemset;

-- A row is a rule as it is stored, with the names and counts of its sides.
SELECT
    'sales' AS name, 900 AS baskets,
    lhs.codes AS lhs, rhs.codes AS rhs,
    rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count
FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_17_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_18_rules
) AS rule
JOIN (
    SELECT id, codes, labels, count FROM basket_work_7_level_1 UNION ALL
    SELECT id, codes, labels, count FROM basket_work_10_level_2

) AS lhs ON lhs.id = rule.lhs
JOIN (
    SELECT id, codes, labels, count FROM basket_work_7_level_1

) AS rhs ON rhs.id = rule.rhs;

SELECT * FROM basket_work_42_rhs_values;

-- A row is an examined rule as it is stored.
SELECT
    'sales' AS name, 900 AS baskets, lhs_codes AS lhs, rhs_codes AS rhs, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, verdict, evidence, customers, expected_count, size_p_value, improvement,
    CAST(revenue AS DOUBLE) AS revenue,
    -- Two best-sellers miss each other in many baskets, however weak their link. So it counts in full only from an adjusted lift of 2.
    (lhs_count - count) * median_value
        * CASE WHEN verdict IN ('top', 'mirror') THEN least(1, count / expected_count - 1) ELSE 1 END AS open_revenue,
    rank
FROM basket_work_39_verdicts AS rule
LEFT JOIN basket_work_44_ranks AS ranked USING (lhs_codes, rhs_codes)
LEFT JOIN basket_work_43_revenues USING (itemset)
LEFT JOIN basket_work_42_rhs_values AS typical ON typical.rhs = rhs_codes;

SELECT * FROM basket_work_45_scores;

SELECT * FROM basket_work_50_repurchases;
