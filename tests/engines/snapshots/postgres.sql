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

-- A row is a foreign key of one table. Those that point at a partition repeat the one to its parent.
SELECT
    ARRAY(
        SELECT CAST(attname AS TEXT)
        FROM unnest(conkey) WITH ORDINALITY AS listed (attnum, position)
        JOIN pg_attribute USING (attnum)
        WHERE attrelid = conrelid
        ORDER BY position
    ) AS columns,
    current_database() AS catalog, nspname AS schema, relname AS name,
    ARRAY(
        SELECT CAST(attname AS TEXT)
        FROM unnest(confkey) WITH ORDINALITY AS listed (attnum, position)
        JOIN pg_attribute USING (attnum)
        WHERE attrelid = confrelid
        ORDER BY position
    ) AS referred
FROM pg_constraint
JOIN pg_class ON pg_class.oid = confrelid
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE contype = 'f' AND conrelid = to_regclass(format('%I.%I', 'public', 'sales')) AND (conparentid = 0 OR NOT relispartition)
ORDER BY conname;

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

CREATE TEMP TABLE basket_work_1_first_rows AS
-- A row is one of the user's, with the columns that the run needs.
SELECT
    "order_id",
    "town"
FROM "shop"."public"."sales" AS line
LIMIT 10000;

ANALYZE basket_work_1_first_rows;

-- A row is a value of a column that has few, with its number of lines.
WITH counted AS (
    SELECT
        0 AS place, CASE WHEN NOT ((CAST("line"."town" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."town" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."town" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."town" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."town" AS TEXT) COLLATE "C") END AS value, count(*) AS line_count,
0 AS negative
    FROM basket_work_1_first_rows AS line
    GROUP BY 2

)
SELECT place, value, line_count, negative
FROM counted
WHERE place IN (SELECT place FROM counted GROUP BY place HAVING count(*) <= 20);

CREATE TEMP TABLE basket_work_2_first_rows AS
-- A row is one of the first of the user's.
SELECT "order_id", "sku", "quantity", "price", "customer_id", "order_time"
FROM "shop"."public"."sales" AS line
LIMIT 10000;

ANALYZE basket_work_2_first_rows;

-- The one row counts the rows, and those whose value in a column is of some kind.
SELECT
    count(*) AS row_count,
    count("line"."order_id") AS count_1,
    count(CASE WHEN NOT ((CAST("line"."sku" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."sku" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."sku" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."sku" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."sku" AS TEXT) COLLATE "C") END) AS count_2,
    count("line"."quantity") AS count_3,
    count((CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C")) AS count_4,
    count(CASE WHEN CAST("line"."price" AS FLOAT8) = 0 THEN 1 END) AS count_5,
    count(CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END) AS count_6,
    count("line"."order_time") AS count_7
FROM basket_work_2_first_rows AS line;

-- The one row counts the groups of rows with one key, by what they hold in each column.
WITH grouped AS (
    SELECT
        count(*) AS row_count,
        count("line"."quantity") AS filled_1,
        min("line"."quantity") AS least_1,
        max("line"."quantity") AS most_1,
        count(CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END) AS filled_2,
        min(CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END) AS least_2,
        max(CASE WHEN NOT ((CAST("line"."customer_id" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer_id" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer_id" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer_id" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer_id" AS TEXT) COLLATE "C") END) AS most_2,
        count("line"."order_time") AS filled_3,
        min("line"."order_time") AS least_3,
        max("line"."order_time") AS most_3
    FROM basket_work_2_first_rows AS line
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
    count(DISTINCT least_2) AS values_2,
    count(least_3) AS known_3,
    count(CASE WHEN filled_3 BETWEEN 1 AND row_count - 1 THEN 1 END) AS partly_3,
    count(CASE WHEN least_3 < most_3 THEN 1 END) AS varying_3,
    count(DISTINCT least_3) AS values_3
FROM grouped;

-- A row is a value that is there but cannot be read as a number or date.
SELECT (CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") AS value
FROM "shop"."public"."sales" AS line
WHERE CASE WHEN CASE WHEN abs("line"."price") < 1e12 THEN CAST("line"."price" AS NUMERIC(19, 6)) END IS NULL
    THEN (CASE WHEN CAST("line"."price" AS TEXT) NOT IN ('NaN', 'Infinity', '-Infinity') THEN CAST(trim_scale(CAST(CAST("line"."price" AS TEXT) AS NUMERIC)) AS TEXT) END COLLATE "C") IS NOT NULL
END
LIMIT 1;

-- The one row sums the squared logarithms by which a column strays from the item's usual price, if it is read as the
-- price of a unit, and if it is read as the value of the line. The usual price is another column, or else the mean.
WITH logs AS (
    SELECT item, ln(money) AS of_unit, ln(money / quantity) AS of_line, ln(other_price) AS usual
    FROM (
        SELECT
            (CAST("line"."sku" AS TEXT) COLLATE "C") AS item, CAST(CASE WHEN abs("line"."price") < 1e12 THEN CAST("line"."price" AS NUMERIC(19, 6)) END AS FLOAT8) AS money, CAST("line"."quantity" AS FLOAT8) AS quantity,
            CAST(1 AS FLOAT8) AS other_price
        FROM basket_work_2_first_rows AS line
    ) AS line
    WHERE money > 0 AND quantity > 0 AND other_price > 0
),
items AS (
    SELECT count(*) * var_pop(of_unit) AS of_unit, count(*) * var_pop(of_line) AS of_line, count(*) - 1 AS repeats
    FROM logs
    GROUP BY item
)
SELECT coalesce(sum(of_unit), 0) AS as_price, coalesce(sum(of_line), 0) AS as_amount, coalesce(sum(repeats), 0) AS repeats
FROM items;

-- The one row counts the basket ids, and those that were sold under in several stores or on days apart.
WITH line AS (
    SELECT
        -- A refund may come under the id of its order, at any later time.
        CASE WHEN CAST("line"."quantity" AS FLOAT8) > 0 AND 0 = 0
            THEN CAST("line"."order_time" AS TIMESTAMP)
        END AS time,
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

-- The one row, if any, says that there are rows.
SELECT 1 AS found FROM "shop"."public"."sales" AS described LIMIT 1;

-- The one row counts the quantities that are barcodes, with an example.
SELECT count(*) AS lines, min((CAST("line"."quantity" AS TEXT) COLLATE "C")) AS example
FROM "shop"."public"."sales" AS line
WHERE (abs(CAST("line"."quantity" AS FLOAT8)) BETWEEN 1e9 AND 1e300);

-- A row is a customer id that may stand for "unknown": by its name, or as it has a tenth of the lines and five times as
-- many as the average of the others.
WITH counted AS (
    SELECT customer, count(*) AS line_count FROM (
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
) AS line WHERE customer IS NOT NULL GROUP BY customer
),
everyone AS (
    SELECT
        count(*) AS customers, CAST(sum(line_count) AS FLOAT8) AS all_lines,
        count(CASE WHEN (customer ~ '[0-9@]') THEN 1 END) AS codes
    FROM counted
)
SELECT
    customer, line_count, 10 * codes >= 9 * customers AS among_codes,
    line_count * (customers - 1) > 30 * (all_lines - line_count) AS is_far_out
FROM counted
CROSS JOIN everyone
WHERE lower(customer) IN ('guest', 'guest customer', 'guest_customer', 'anonymous', 'anonymous customer', 'anonymous_customer', 'unknown', 'unknown customer', 'unknown_customer', 'walk-in', 'walk-in customer', 'walk-in_customer', 'walk in', 'walk in customer', 'walk in_customer', 'walkin', 'walkin customer', 'walkin_customer', 'cash', 'cash customer', 'cash_customer', 'no customer', 'none', 'null', 'n/a', 'nan', '-', '-1', '(not set)', 'undefined')
    OR (10 * line_count >= all_lines AND line_count * (customers - 1) > 5 * (all_lines - line_count));

-- The one row counts all lines, sold or not, and follows their money from gross to net.
WITH line AS (
    SELECT
        *,
        has_basket AND item IS NOT NULL AND quantity IS NOT NULL AS is_usable
        , 0 AS outcome
        , CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END AS signed
    FROM (SELECT * FROM (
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
) AS line OFFSET 0) AS line
    OFFSET 0
)
SELECT
    CAST(coalesce(sum(CASE WHEN signed > 0 THEN CASE WHEN abs(signed) < 1e12 THEN CAST(signed AS NUMERIC(19, 6)) END END), 0) AS FLOAT8) AS gross,
    CAST(coalesce(sum(CASE WHEN signed < 0 THEN CASE WHEN abs(-signed) < 1e12 THEN CAST(-signed AS NUMERIC(19, 6)) END END), 0) AS FLOAT8) AS refunds,
    CAST(coalesce(sum(CASE WHEN NOT is_usable THEN CASE WHEN abs(signed) < 1e12 THEN CAST(signed AS NUMERIC(19, 6)) END END), 0) AS FLOAT8) AS unplaced,
    count(amount) AS with_money,
    count(CASE WHEN customer IS NOT NULL THEN 1 END) AS with_customer,
    count(time) AS with_time,
    count(CASE WHEN outcome = 2 THEN 1 END) AS returned_lines,
    count(CASE WHEN outcome = 3 THEN 1 END) AS unsold_lines,
    count(*) AS line_count
FROM line;

-- The one row counts the rows, and those whose value in a column is of some kind.
SELECT
    count(*) AS row_count,
    count(CASE WHEN NOT ((CAST("line"."town" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."town" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."town" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."town" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."town" AS TEXT) COLLATE "C") END) AS count_1,
    count(DISTINCT CASE WHEN NOT ((CAST("line"."town" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."town" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."town" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."town" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."town" AS TEXT) COLLATE "C") END) AS count_2,
    count(CASE WHEN length((CAST("line"."town" AS TEXT) COLLATE "C")) >= 10 THEN CASE WHEN CASE WHEN length((CAST("line"."town" AS TEXT) COLLATE "C")) IN (10, 16, 19) AND (CAST("line"."town" AS TEXT) COLLATE "C") NOT LIKE '%+%' THEN (CAST("line"."town" AS TEXT) COLLATE "C")
ELSE substr((CAST("line"."town" AS TEXT) COLLATE "C"), 1, 11) || regexp_replace(substr((CAST("line"."town" AS TEXT) COLLATE "C"), 12), ' *(Z|UTC|[-+][0-9][0-9](:?[0-9][0-9])?)$', '') END ~ '^\s*\d{4}[-/]\d\d?[-/]\d\d?' THEN CAST(CASE WHEN length((CAST("line"."town" AS TEXT) COLLATE "C")) IN (10, 16, 19) AND (CAST("line"."town" AS TEXT) COLLATE "C") NOT LIKE '%+%' THEN (CAST("line"."town" AS TEXT) COLLATE "C")
ELSE substr((CAST("line"."town" AS TEXT) COLLATE "C"), 1, 11) || regexp_replace(substr((CAST("line"."town" AS TEXT) COLLATE "C"), 12), ' *(Z|UTC|[-+][0-9][0-9](:?[0-9][0-9])?)$', '') END AS TIMESTAMP) END END) AS count_3
FROM basket_work_1_first_rows AS line;

-- The one row counts the groups of rows with one key, by what they hold in each column.
WITH grouped AS (
    SELECT
        count(*) AS row_count,
        count(CASE WHEN NOT ((CAST("line"."town" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."town" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."town" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."town" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."town" AS TEXT) COLLATE "C") END) AS filled_1,
        min(CASE WHEN NOT ((CAST("line"."town" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."town" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."town" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."town" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."town" AS TEXT) COLLATE "C") END) AS least_1,
        max(CASE WHEN NOT ((CAST("line"."town" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."town" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."town" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."town" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."town" AS TEXT) COLLATE "C") END) AS most_1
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
    count(DISTINCT least_1) AS values_1
FROM grouped;

-- A row is a day with its number of lines.
SELECT CAST(time AS DATE) AS day, count(*) AS line_count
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
WHERE time IS NOT NULL
GROUP BY 1
ORDER BY 1;

CREATE TEMP TABLE basket_work_3_codes AS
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

ANALYZE basket_work_3_codes;

-- The one row counts the lines, and those without a basket or an item.
SELECT
    coalesce(sum(codes.lines), 0) AS lines,
    coalesce(sum(without_basket), 0) AS no_basket,
    coalesce(sum(codes.lines - without_basket) FILTER (WHERE id IS NULL), 0) AS no_item,
    count(id) AS codes,
    min(code) FILTER (WHERE NOT strpos(code, chr(31)) = 0) AS with_separator
FROM basket_work_3_codes AS codes;

CREATE TEMP TABLE basket_work_4_invoices AS
-- A row is an invoice, with its customer, time and store. The lists and the value hold only if it `is_plain`.
-- `items` has distinct ids, commonest first; `line_ids` and `line_values` have an element for each line.
WITH line AS (
    SELECT basket_1, "quantity", "customer", "time", "amount", item_key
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
    WHERE has_basket
OFFSET 0
),
coded AS (
    SELECT line.*, code.id, CASE WHEN abs(CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END) < 1e12 THEN CAST(CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END AS NUMERIC(19, 6)) END AS line_value
    FROM line
    LEFT JOIN (SELECT item_key, id FROM basket_work_3_codes WHERE id IS NOT NULL) AS code ON code.item_key = line.item_key
    OFFSET 0
),
listed AS (
    SELECT
        basket_1,
min(customer) AS customer,
min(time) AS time,
CAST(NULL AS TEXT) AS store,
        array_agg(id) AS line_ids, array_agg(line_value) AS line_values, sum(line_value) AS value,
        array_agg(DISTINCT id ORDER BY id) AS ids,
        CAST(count(*) AS INTEGER) AS lines,
        count(CASE WHEN id IS NOT NULL AND quantity > 0 AND amount >= 0 AND line_value IS NOT NULL THEN 1 END) = count(*) AS is_plain
    FROM coded
    GROUP BY basket_1
)
SELECT
    basket_1, customer, time, store,
line_ids, line_values, value, ids AS items, lines, is_plain
FROM listed;

ANALYZE basket_work_4_invoices;

CREATE TEMP TABLE basket_work_5_keys AS
-- A row is an invoice whose lines must be netted.
SELECT basket_1, lines FROM basket_work_4_invoices WHERE NOT is_plain;

ANALYZE basket_work_5_keys;

CREATE TEMP TABLE basket_work_6_baskets AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a basket: a plain invoice, or what is left of another after netting.
SELECT basket_1, items, CAST(cardinality(items) AS INTEGER) AS products, lines
FROM basket_work_4_invoices
WHERE is_plain
) AS unnumbered;

ANALYZE basket_work_6_baskets;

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

CREATE TEMP TABLE basket_work_7_items AS
-- A row is an item. `partners` counts the commoner items beside it in all baskets: its share of pair counting.
WITH basket AS MATERIALIZED (
    SELECT items FROM basket_work_6_baskets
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
    JOIN (SELECT id, code, kind FROM basket_work_3_codes) AS name USING (id)
)
, described AS (SELECT * FROM named)
SELECT
    CAST(id AS INTEGER) AS id, code, kind, count, partners,
    label
FROM described;

ANALYZE basket_work_7_items;

-- A row is a basket length, longest first.
SELECT cardinality(items) AS length, count(*) AS baskets, sum(products) AS products, sum(lines) AS lines
FROM basket_work_6_baskets
GROUP BY length
ORDER BY length DESC;

CREATE TEMP TABLE basket_work_8_of_invoices AS
-- A row is a basket key with its customer, time and store.
SELECT basket_1, customer, time, store
FROM basket_work_4_invoices;

ANALYZE basket_work_8_of_invoices;

CREATE TEMP TABLE basket_work_9_purchases AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is an item on an invoice, net of that invoice's other lines for it. `value` is money, or failing that units.
SELECT
    basket_1, item_key, customer,
    min("is_plain") AS "is_plain",
min(time) AS sold_at,
    sum(CASE WHEN abs(CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END) < 1e12 THEN CAST(CASE WHEN quantity < 0 THEN -abs(amount) ELSE amount END AS NUMERIC(19, 6)) END) AS value,
    sum(quantity) > 0 AS bought
FROM (
    SELECT line.*, 0 AS is_plain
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
    JOIN basket_work_5_keys AS invoice ON invoice.basket_1 = line.basket_1
) AS line
WHERE has_basket AND item IS NOT NULL AND quantity IS NOT NULL
GROUP BY basket_1, item_key, customer
) AS unnumbered;

ANALYZE basket_work_9_purchases;

CREATE TEMP TABLE basket_work_10_items AS
-- A row is an item of the lines, with its commonest label, or else its code.
SELECT id, kind, code, lines AS count, code AS label
FROM basket_work_3_codes
WHERE id IS NOT NULL;

ANALYZE basket_work_10_items;

-- A row is a product with a name, its own or a category's, that has a word for a charge in it.
SELECT code, label AS name, FALSE AS of_category FROM basket_work_10_items AS item WHERE kind = 'product' AND (replace(lower(replace(label COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ') ~ '(carrier|go|away|out) bag|[ps] ?& ?[ph]|adjust|adjustment|adjustments|carriage|charge|charges|charit|commission|commissions|compensation|contribution|corkage|correction|coupon|coupons|courier|debt|delivery|deposit|deposits|descuento|discount|discounts|doação|donacion|donación|donate|donatie|donation|donations|donativo|donazione|envio|envío|fee|fees|frais|freight|frete|gebühr|gebühren|gift.?aid|gratuities|gratuity|handling|insurance|korting|levy|livraison|manual|offset|pfand|porto|post|postage|pourboire|propina|protection|rabatt|rebate|remise|round.?(it )?up|rounding|sconto|service|shipment|shipping|spedizione|spende|spenden|statiegeld|surcharge|surcharges|tax|taxes|tip|tips|tragetasche|trinkgeld|vat|versand|versandkosten|verzendkosten|wrapping')
ORDER BY of_category DESC, code, name;

-- The one row counts the lines.
SELECT count(*) AS lines FROM (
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
) AS line;

CREATE TEMP TABLE basket_work_11_sample AS
-- A row is a line of an even sample of whole baskets.
SELECT basket_1, item, customer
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
WHERE has_basket;

ANALYZE basket_work_11_sample;

-- The one row is the share that have several values, of the baskets with several lines.
SELECT (CAST(count(CASE WHEN lowest <> highest THEN 1 END) AS FLOAT8) / (nullif(count(*), 0))) AS share
FROM (
    SELECT min(item) AS lowest, max(item) AS highest
    FROM basket_work_11_sample AS line
    GROUP BY basket_1
    HAVING count(item) > 1
) AS basket;

-- A row is a value that is also a customer's id. Numbers and very short codes meet by chance.
WITH customer AS (
-- A row is a customer.
SELECT DISTINCT customer FROM basket_work_11_sample AS line WHERE customer IS NOT NULL

),
by_value AS (
    SELECT item AS value, count(*) AS lines FROM basket_work_11_sample AS line GROUP BY item
)
SELECT DISTINCT value, lines
FROM by_value
JOIN customer ON replace(lower(replace(trim(value) COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ') = replace(lower(replace('' || trim(customer.customer) COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ')
WHERE length(customer.customer) > 2 AND (customer.customer ~ '[^0-9 .]')
ORDER BY value
LIMIT 1001;

CREATE TEMP TABLE basket_work_12_first_rows AS
-- A row is one of the user's, with the columns that the run needs.
SELECT
    "order_id",
    "town"
FROM "shop"."public"."sales" AS line
LIMIT 10000;

ANALYZE basket_work_12_first_rows;

-- The one row counts the groups of rows with one key, by what they hold in each column.
WITH grouped AS (
    SELECT
        count(*) AS row_count,
        count(CASE WHEN NOT ((CAST("line"."town" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."town" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."town" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."town" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."town" AS TEXT) COLLATE "C") END) AS filled_1,
        min(CASE WHEN NOT ((CAST("line"."town" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."town" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."town" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."town" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."town" AS TEXT) COLLATE "C") END) AS least_1,
        max(CASE WHEN NOT ((CAST("line"."town" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."town" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."town" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."town" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."town" AS TEXT) COLLATE "C") END) AS most_1
    FROM basket_work_12_first_rows AS line
    WHERE "line"."order_id" IS NOT NULL
    GROUP BY "line"."order_id"
)
SELECT
    count(*) AS group_count,
    count(CASE WHEN row_count > 1 THEN 1 END) AS with_several,
    count(least_1) AS known_1,
    count(CASE WHEN filled_1 BETWEEN 1 AND row_count - 1 THEN 1 END) AS partly_1,
    count(CASE WHEN least_1 < most_1 THEN 1 END) AS varying_1,
    count(DISTINCT least_1) AS values_1
FROM grouped;

-- The one row says whether any item's code is more than digits.
SELECT count(CASE WHEN ((CAST(item_key AS TEXT) COLLATE "C") ~ '[^0-9]') THEN 1 END) > 0 AS found
FROM (SELECT DISTINCT item_key FROM (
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
) AS line) AS code;

-- A row is a product that contains the one value which its lines have in a column, with each such value.
WITH product AS (
    SELECT
        (CAST("line"."item" AS TEXT) COLLATE "C") AS text_1,
        CASE WHEN min(CASE WHEN NOT ((CAST("line"."customer" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer" AS TEXT) COLLATE "C") END) = max(CASE WHEN NOT ((CAST("line"."customer" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer" AS TEXT) COLLATE "C") END) THEN trim(min(CASE WHEN NOT ((CAST("line"."customer" AS TEXT) COLLATE "C") IS NULL OR (((CAST("line"."customer" AS TEXT) COLLATE "C") < '!' OR (CAST("line"."customer" AS TEXT) COLLATE "C") > '~') AND (CAST("line"."customer" AS TEXT) COLLATE "C") ~ '^[\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$')) THEN (CAST("line"."customer" AS TEXT) COLLATE "C") END)) END AS holder_1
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
    GROUP BY (CAST("line"."item" AS TEXT) COLLATE "C")
)
SELECT *
FROM product
WHERE false
    OR (length(holder_1) > 2 AND strpos(replace(lower(replace(coalesce(text_1, '') || ' ' COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ'), replace(lower(replace(holder_1 COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ')) > 0);

-- A row is a combination of the values that name people.
SELECT DISTINCT (CAST("line"."customer" AS TEXT) COLLATE "C") AS person_1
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
ORDER BY person_1
LIMIT 50000;

DROP TABLE IF EXISTS pg_temp.basket_work_11_sample, pg_temp.basket_work_12_first_rows;

COMMIT;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

CREATE TEMP TABLE basket_work_13_level_1 AS
-- A row is a frequent item. `sort_rank` is its rank in bytewise order, in which names are joined.
SELECT
    CAST(id AS BIGINT) AS id, id AS i1, count, count < 900 AS generator, code AS codes, label AS labels,
    CAST(row_number() OVER (ORDER BY code) AS INTEGER) AS sort_rank, partners
FROM basket_work_7_items
WHERE count >= 15;

ANALYZE basket_work_13_level_1;

-- A row is a band of frequent items with neighbouring ids: the statistics that plan pair counting.
SELECT max(i1) + 1 AS stop, count(*) AS items, sum(count) AS count, sum(partners) AS partners
FROM basket_work_13_level_1
GROUP BY i1 / 1
ORDER BY stop;

CREATE TEMP TABLE basket_work_14_from_lists AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a pair that may be frequent, with its count in the short baskets. This batch: i1 from 0 to 6.
WITH short_baskets AS MATERIALIZED (
    SELECT items
    FROM basket_work_6_baskets
    WHERE cardinality(items) > 1
),
-- A pair's slot is its number in the triangle of all pairs: the sum of the numbers below i1, plus i2.
entries AS (
    SELECT
        CAST(CAST(item AS BIGINT) * (item - 1) / 2 - 0 AS INTEGER) AS first_slot,
        items[:array_position(items, item) - 1] AS partners
    FROM (SELECT items, unnest(items) AS item FROM short_baskets) AS entry
    WHERE item >= 1 AND item < 7
    ORDER BY first_slot
),
occurrences AS (
    SELECT first_slot + partner AS slot FROM (SELECT first_slot, unnest(partners) AS partner FROM entries) AS occurrence
),
counted AS (
    SELECT slot AS slot, count(*) AS count FROM occurrences GROUP BY 1 HAVING count(*) >= 15
),
short_pairs AS (
    SELECT i1, CAST(CAST(slot AS BIGINT) + 0 - CAST(i1 AS BIGINT) * (i1 - 1) / 2 AS INTEGER) AS i2, count
    FROM (SELECT *, CAST(floor((1 + sqrt(1 + 8 * (CAST(slot AS BIGINT) + 0))) / 2) AS INTEGER) AS i1 FROM counted) AS rooted
)
SELECT * FROM short_pairs
) AS unnumbered;

ANALYZE basket_work_14_from_lists;

CREATE TEMP TABLE basket_work_15_frequent AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a frequent pair.
SELECT *
FROM (
    SELECT i1, i2, count FROM basket_work_14_from_lists AS pair
) AS pair
WHERE count >= 15 AND i1 IN (SELECT i1 FROM basket_work_13_level_1) AND i2 IN (SELECT i1 FROM basket_work_13_level_1)
) AS unnumbered;

ANALYZE basket_work_15_frequent;

DROP TABLE IF EXISTS pg_temp.basket_work_14_from_lists;

CREATE TEMP TABLE basket_work_16_level_2 AS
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
FROM basket_work_15_frequent AS pair
JOIN basket_work_13_level_1 AS rarer ON rarer.i1 = pair.i1
JOIN basket_work_13_level_1 AS commoner ON commoner.i1 = pair.i2;

ANALYZE basket_work_16_level_2;

CREATE TEMP TABLE basket_work_17_candidates AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a candidate of size 3: two itemsets that differ in their last item, all of whose subsets are frequent.
-- s<p> is the subset without position p. If some subset is no generator, the count is that of the rarest subset.
WITH parent AS MATERIALIZED (
    SELECT id, i1, i2, s1, s2, count, generator, last_item, sort_rank
    FROM basket_work_16_level_2
)
SELECT
    parent.i1, parent.i2, sibling.i2 AS i3,
without_1.id AS s1, sibling.id AS s2, parent.id AS s3,
    least(parent.count, sibling.count, without_1.count) AS ceiling,
    parent.generator AND sibling.generator AND without_1.generator AS needs_count,
    CASE WHEN parent.sort_rank > sibling.sort_rank THEN parent.last_item ELSE sibling.last_item END AS last_item,
    greatest(parent.sort_rank, sibling.sort_rank) AS sort_rank
FROM parent
JOIN basket_work_16_level_2 AS sibling ON sibling.s2 = parent.s2 AND sibling.i2 < parent.i2
JOIN basket_work_16_level_2 AS without_1
    ON without_1.s2 * 7 + without_1.i2 = parent.s1 * 7 + sibling.i2
) AS unnumbered;

ANALYZE basket_work_17_candidates;

-- The one row sums up the candidates that need counting: the statistics that choose a layout.
WITH pairs AS (
    SELECT i1, count(*) AS pairs, CAST(sum(count) AS FLOAT8) AS pair_counts, count(*) FILTER (WHERE i2 >= 63) AS tail_pairs
    FROM basket_work_16_level_2
    GROUP BY i1
),
by_root AS (
    SELECT i1, count(*) AS candidates, count(DISTINCT s3) AS parents, CAST(sum(ceiling) AS FLOAT8) AS ceilings, max(i2) >= 63 AS has_tail
    FROM basket_work_17_candidates
    WHERE needs_count
    GROUP BY i1
),
described AS (
    SELECT
        by_root.*, count, partners, pairs, pair_counts, tail_pairs,
        least(count, pair_counts / 2) AS holders,  -- of two partners or more
        least(pair_counts / pairs / count, 0.5) AS share  -- of the root's baskets that a partner is in
    FROM by_root
    JOIN pairs USING (i1)
    JOIN basket_work_13_level_1 AS item USING (i1)
),
-- Masks repeat once a root has more baskets than it has likely sets of partners, which the entropy of those counts.
roots AS (
    SELECT *, least(power(2, least(pairs, 62)), holders / sqrt(1 + holders / likely)) AS masks
    FROM (
        SELECT *, exp(least(-pairs * (share * ln(share) + (1 - share) * ln(1 - share)), 50)) AS likely FROM described
    ) AS root
)
SELECT
    coalesce(sum(candidates), 0) AS candidates,
    coalesce(sum(parents), 0) AS parents,
    coalesce(sum(candidates * count), 0) AS candidate_baskets,
    coalesce(sum(count), 0) AS root_lines,
    coalesce(sum(partners), 0) AS root_partners,
    coalesce(sum(pair_counts), 0) AS root_pairs,
    coalesce(sum(partners) FILTER (WHERE has_tail), 0) AS tail_partners,
    coalesce(max(tail_pairs) FILTER (WHERE has_tail), 0) AS longest_tail,
    coalesce(sum(masks), 0) AS masks,
    coalesce(sum(parents * masks), 0) AS parent_masks,
    coalesce(sum(least(ceilings, candidates * masks / 2)), 0) AS candidate_masks
FROM roots;

CREATE TEMP TABLE basket_work_18_wanted_bitmaps AS
-- A row is an item or a pair that gets a bitmap: all that these itemsets, and so all later candidates, are made of.
SELECT CAST(item AS BIGINT) AS bitmap_id
FROM (SELECT DISTINCT unnest(ARRAY[i1, i2, i3]) AS item FROM basket_work_17_candidates AS itemset) AS part;

ANALYZE basket_work_18_wanted_bitmaps;

CREATE TEMP TABLE basket_work_19_global_bitmaps AS
-- A row is a block of an item's bitmap, which has a bit for each basket. Empty blocks are left out.
-- Read through a materialised CTE, a small table keeps all cores busy.
WITH basket AS (
    SELECT items, CAST(rowid / 252 AS INTEGER) AS block, CAST(rowid % 252 AS INTEGER) AS bit_offset
    FROM basket_work_6_baskets AS basket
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
JOIN basket_work_18_wanted_bitmaps AS wanted USING (bitmap_id)
GROUP BY block, bitmap_id;

ANALYZE basket_work_19_global_bitmaps;

CREATE TEMP TABLE basket_work_20_candidates AS
-- A row is a candidate of size 3 with its count: the bits that its parent's bitmap shares with its last item's.
WITH bitmap AS NOT MATERIALIZED (
    SELECT * FROM basket_work_19_global_bitmaps
),
candidate AS NOT MATERIALIZED (
    SELECT rowid AS candidate, s3 AS parent, i1, i2, i3, CAST(i3 AS BIGINT) AS last_id
    FROM basket_work_17_candidates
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

ANALYZE basket_work_20_candidates;

CREATE TEMP TABLE basket_work_21_level AS
-- A row is a frequent itemset of size 3. Its name is that of a subset plus the item that sorts last.
WITH frequent AS (
    SELECT
        28 + candidate.rowid AS id,
        candidate.*,
        CASE WHEN needs_count THEN counts.count ELSE ceiling END AS basket_count,
        CASE last_item WHEN i1 THEN s1 WHEN i2 THEN s2 WHEN i3 THEN s3 END AS stem
    FROM basket_work_17_candidates AS candidate
    LEFT JOIN (SELECT * FROM basket_work_20_candidates WHERE count >= 15) AS counts ON counts.candidate = candidate.rowid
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
JOIN basket_work_16_level_2 AS stem ON stem.id = frequent.stem
JOIN basket_work_13_level_1 AS item ON item.i1 = frequent.last_item;

ANALYZE basket_work_21_level;

DROP TABLE IF EXISTS pg_temp.basket_work_17_candidates, pg_temp.basket_work_20_candidates;

CREATE TEMP TABLE basket_work_22_candidates AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a candidate of size 4: two itemsets that differ in their last item, all of whose subsets are frequent.
-- s<p> is the subset without position p. If some subset is no generator, the count is that of the rarest subset.
WITH parent AS MATERIALIZED (
    SELECT id, i1, i2, i3, s1, s2, s3, count, generator, last_item, sort_rank
    FROM basket_work_21_level
)
SELECT
    parent.i1, parent.i2, parent.i3, sibling.i3 AS i4,
without_1.id AS s1, without_2.id AS s2, sibling.id AS s3, parent.id AS s4,
    least(parent.count, sibling.count, without_1.count, without_2.count) AS ceiling,
    parent.generator AND sibling.generator AND without_1.generator AND without_2.generator AS needs_count,
    CASE WHEN parent.sort_rank > sibling.sort_rank THEN parent.last_item ELSE sibling.last_item END AS last_item,
    greatest(parent.sort_rank, sibling.sort_rank) AS sort_rank
FROM parent
JOIN basket_work_21_level AS sibling ON sibling.s3 = parent.s3 AND sibling.i3 < parent.i3
JOIN basket_work_21_level AS without_1
    ON without_1.s3 * 7 + without_1.i3 = parent.s1 * 7 + sibling.i3
JOIN basket_work_21_level AS without_2
    ON without_2.s3 * 7 + without_2.i3 = parent.s2 * 7 + sibling.i3
LIMIT 1
) AS unnumbered;

ANALYZE basket_work_22_candidates;

DROP TABLE IF EXISTS pg_temp.basket_work_19_global_bitmaps;

CREATE TEMP TABLE basket_work_23_rules AS
-- A row is a rule of 2 items with one on the right, the one at `position`. Its sides and the whole are itemset ids.
WITH split AS (
    SELECT id AS itemset, count, s1 AS lhs, CAST(i1 AS BIGINT) AS rhs, 1 AS position FROM basket_work_16_level_2 UNION ALL
    SELECT id AS itemset, count, s2 AS lhs, CAST(i2 AS BIGINT) AS rhs, 2 AS position FROM basket_work_16_level_2
)
SELECT split.*
FROM split
JOIN basket_work_13_level_1 AS lhs ON lhs.id = split.lhs
WHERE CAST(split.count AS BIGINT) * 10 >= CAST(lhs.count AS BIGINT) * 3;

ANALYZE basket_work_23_rules;

CREATE TEMP TABLE basket_work_24_rules AS
-- A row is a rule of 3 items with one on the right, the one at `position`. Its sides and the whole are itemset ids.
WITH split AS (
    SELECT id AS itemset, count, s1 AS lhs, CAST(i1 AS BIGINT) AS rhs, 1 AS position FROM basket_work_21_level UNION ALL
    SELECT id AS itemset, count, s2 AS lhs, CAST(i2 AS BIGINT) AS rhs, 2 AS position FROM basket_work_21_level UNION ALL
    SELECT id AS itemset, count, s3 AS lhs, CAST(i3 AS BIGINT) AS rhs, 3 AS position FROM basket_work_21_level
)
SELECT split.*
FROM split
JOIN basket_work_16_level_2 AS lhs ON lhs.id = split.lhs
WHERE CAST(split.count AS BIGINT) * 10 >= CAST(lhs.count AS BIGINT) * 3;

ANALYZE basket_work_24_rules;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

-- A row is a group of codes that differ only in letter case or outer spaces; the most bought come first.
WITH twins AS (
    SELECT array_agg(code ORDER BY code) AS codes, sum(count) AS bought
    FROM basket_work_7_items
    WHERE kind = 'product' AND replace(lower(replace(btrim(code, E'\u0020\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000') COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ') IN (
        SELECT replace(lower(replace(btrim(code, E'\u0020\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000') COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ') FROM basket_work_7_items WHERE code <> replace(lower(replace(btrim(code, E'\u0020\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000') COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ')
    )
    GROUP BY replace(lower(replace(btrim(code, E'\u0020\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000') COLLATE "und-x-icu", 'İ', 'i')) COLLATE "C", 'ς', 'σ')
    HAVING count(*) > 1
)
SELECT codes, (SELECT count(*) FROM twins) AS groups
FROM twins
ORDER BY bought DESC, codes
LIMIT 50;

-- The one row counts the baskets, the customers, and the values of each control.
WITH visit AS MATERIALIZED (
    SELECT customer, CASE WHEN customer IS NULL THEN 1 ELSE 0 END AS "guest", coalesce("store", '') AS "store", coalesce(((CAST(time AS DATE) - DATE '2001-01-01') + 7000000) / 7, 0) AS "week", coalesce(CAST(extract(year FROM time) * 12 + extract(month FROM time) AS INTEGER), 0) AS "month"
    FROM (
    SELECT basket.rowid AS basket, 0 AS group_id, items, products, customer, time, store
    FROM basket_work_6_baskets AS basket
    JOIN basket_work_8_of_invoices AS visit USING (basket_1)
) AS visit
),
customer AS (SELECT customer, count(*) AS baskets FROM visit WHERE customer IS NOT NULL GROUP BY customer),
counted AS (
    SELECT count(*) AS baskets, count(customer) AS known, count(DISTINCT "guest") AS "guest", count(DISTINCT "store") AS "store", count(DISTINCT "week") AS "week", count(DISTINCT "month") AS "month" FROM visit
)
SELECT counted.*, (SELECT coalesce(max(baskets), 0) FROM customer) AS most_visits,
    (SELECT count(*) FROM customer) AS customers, (SELECT CAST(coalesce(sum(baskets), 0) AS BIGINT) FROM customer WHERE baskets > 1) AS of_returning
FROM counted;

-- A row counts the items that a rule of one group could hold, whichever of them the search has passed over.
SELECT count(*) AS items FROM basket_work_7_items WHERE count >= 15;

CREATE TEMP TABLE basket_work_25_baskets AS
-- A row is a basket with its buyer and its cell: one group, size stratum, occasion and value of each control.
-- A buyer or a cell has the number of its first basket. A basket without a customer has a buyer of its own.
-- `draw` lies between 0 and 1, and is the same for all of a buyer's baskets.
WITH visit AS MATERIALIZED (
    SELECT
        basket, group_id, products AS products, CAST(CASE WHEN products <= 10 THEN products ELSE 10 + ceil(ln((CAST(products AS FLOAT8) / (10))) / ln(1.2) - 1e-9) END AS INTEGER) AS stratum, (CAST(time AS DATE) - DATE '2001-01-01') AS day,
        customer
        , coalesce(CAST(extract(year FROM time) * 12 + extract(month FROM time) AS INTEGER), 0) AS value_1
        , 0 AS occasion
    FROM (
    SELECT basket.rowid AS basket, 0 AS group_id, items, products, customer, time, store
    FROM basket_work_6_baskets AS basket
    JOIN basket_work_8_of_invoices AS visit USING (basket_1)
) AS visit
),
cell AS (SELECT group_id, stratum, occasion, value_1, min(basket) AS cell FROM visit GROUP BY group_id, stratum, occasion, value_1),
buyer AS (
    SELECT customer, min(basket) AS buyer_id, count(*) AS visits, row_number() OVER (ORDER BY customer) AS place
    FROM visit
    WHERE customer IS NOT NULL
    GROUP BY customer
)
SELECT
    basket, CAST(coalesce(buyer_id, basket) AS INTEGER) AS buyer_id, buyer_id IS NOT NULL AS known, CAST(cell AS INTEGER) AS cell,
    coalesce(visits > 1, FALSE) AS comes_back, (CAST(CAST(coalesce(place, basket) AS BIGINT) * 618034 % 1000003 AS FLOAT8) / (1000003)) AS draw,
    products, day, group_id, stratum, occasion, value_1
FROM visit
JOIN cell USING (group_id, stratum, occasion, value_1)
LEFT JOIN buyer USING (customer);

ANALYZE basket_work_25_baskets;

CREATE TEMP TABLE basket_work_26_cells AS
-- A row is a cell, with its baskets and their mean size, or 1 where they hold only fees. c1, c2, ... number the values of the controls.
SELECT
    cell, group_id, stratum, occasion, count(*) AS count, greatest(avg(CAST(products AS FLOAT8)), 1) AS size
    , CAST(dense_rank() OVER (ORDER BY value_1) AS INTEGER) AS c1
FROM basket_work_25_baskets
GROUP BY cell, group_id, stratum, occasion, value_1;

ANALYZE basket_work_26_cells;

-- The one row has a number above every stratum, and above the values of each control.
SELECT max(stratum) + 1 AS strata, max(c1) + 1 AS c1 FROM basket_work_26_cells;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

CREATE TEMP TABLE basket_work_27_keys AS
-- A row is a frequent itemset with its key, or the empty itemset, whose id is -1 and whose key is 0.
WITH itemset AS (
    SELECT
        id, i1, hashint8extended(CAST(i1 + 1 AS BIGINT), 0) AS key, hashint8extended(CAST(i1 + 1 AS BIGINT), 0) AS commonest, count, generator,
        CAST(1 AS SMALLINT) AS size, CAST(1 AS SMALLINT) AS slots
    FROM basket_work_13_level_1
    UNION ALL
    SELECT
        id, i1, int8xor(hashint8extended(CAST(i1 + 1 AS BIGINT), 0), hashint8extended(CAST(i2 + 1 AS BIGINT), 0)) AS key, hashint8extended(CAST(i2 + 1 AS BIGINT), 0) AS commonest, count, generator,
        CAST(2 AS SMALLINT) AS size, CAST(2 AS SMALLINT) AS slots
    FROM basket_work_16_level_2
    UNION ALL
    SELECT
        id, i1, int8xor(int8xor(hashint8extended(CAST(i1 + 1 AS BIGINT), 0), hashint8extended(CAST(i2 + 1 AS BIGINT), 0)), hashint8extended(CAST(i3 + 1 AS BIGINT), 0)) AS key, hashint8extended(CAST(i3 + 1 AS BIGINT), 0) AS commonest, count, generator,
        CAST(3 AS SMALLINT) AS size, CAST(3 AS SMALLINT) AS slots
    FROM basket_work_21_level

)
SELECT id, 0 AS group_id, key, commonest, count, generator, size, slots
FROM itemset
UNION ALL
SELECT -1, 0, CAST(0 AS BIGINT), CAST(0 AS BIGINT), CAST(900 AS BIGINT), TRUE, CAST(0 AS SMALLINT), CAST(0 AS SMALLINT);

ANALYZE basket_work_27_keys;

CREATE TEMP TABLE basket_work_28_promising AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row is a rule that is worth a closer look. It is `promising` if it may beat both chance and the rule without the
-- commonest item of its left side. A left side that is no generator has a shorter form with the same baskets.
WITH side AS NOT MATERIALIZED (SELECT * FROM basket_work_27_keys),
counted AS (
    SELECT
        rule.itemset, rule.lhs, rule.rhs, rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count,
        lhs.size AS lhs_size, lhs.slots AS lhs_slots, rhs.slots AS rhs_slots,
        lhs.key AS lhs_key, rhs.key AS rhs_key, rhs.group_id, baskets, shorter_key, shorter_count,
        (ARRAY[CAST('-7.426549072397304' AS DOUBLE PRECISION), CAST('-9.035986984831405' AS DOUBLE PRECISION)])[rule.size - 1] AS log_limit
    FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_23_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_24_rules
) AS rule
    JOIN (
        SELECT side.*, shorter.key AS shorter_key, shorter.count AS shorter_count
        FROM side
        JOIN side AS shorter ON shorter.key = int8xor(side.key, side.commonest)
    ) AS lhs ON lhs.id = rule.lhs
    JOIN (
        SELECT side.id, group_id, side.count, side.slots, int8xor(side.key, empty.key) AS key, empty.count AS baskets
        FROM basket_work_27_keys AS side
        JOIN (SELECT * FROM basket_work_27_keys WHERE id < 0) AS empty USING (group_id)
        WHERE side.size <= 1
    ) AS rhs ON rhs.id = rule.rhs
),
tested AS (
    SELECT *, (CAST(count AS FLOAT8) * baskets - CAST(lhs_count AS FLOAT8) * rhs_count) * abs(CAST(count AS FLOAT8) * baskets - CAST(lhs_count AS FLOAT8) * rhs_count) * baskets
        > greatest(-log_limit - 2, 0) * lhs_count * rhs_count * (baskets - lhs_count) * (baskets - rhs_count) AS above_chance
    FROM counted
),
compared AS (
    SELECT
        rule.*,
        above_chance AND (CAST(rule.count AS FLOAT8) * shorter_count - CAST(lhs_count AS FLOAT8) * shorter_both.count) * abs(CAST(rule.count AS FLOAT8) * shorter_count - CAST(lhs_count AS FLOAT8) * shorter_both.count) * shorter_count
        > greatest(-log_limit - 2, 0) * lhs_count * shorter_both.count * (shorter_count - lhs_count) * (shorter_count - shorter_both.count) AS promising
    FROM (SELECT * FROM tested) AS rule
    JOIN basket_work_27_keys AS shorter_both ON shorter_both.key = int8xor(shorter_key, rhs_key)
)
SELECT
    itemset, group_id, lhs, rhs, baskets, count, lhs_count, rhs_count, lhs_size, lhs_slots, rhs_slots, lhs_key, rhs_key, log_limit,
    promising
FROM compared
) AS unnumbered;

ANALYZE basket_work_28_promising;

-- The one row gives the longest left side of a rule that is worth a closer look; NULL if there is none.
SELECT max(lhs_size) FROM basket_work_28_promising;

CREATE TEMP TABLE basket_work_29_examined AS
-- A row is a rule with its items and names. It stays `promising` if it may beat each form that is one item shorter.
-- `disjoint_count` counts the baskets in which different lines meet the two sides.
WITH side AS MATERIALIZED (
    SELECT id, array_remove(ARRAY[i1, i2], NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, CAST(NULL AS INTEGER) AS i2, count, codes, labels FROM basket_work_13_level_1 UNION ALL
        SELECT id, i1, i2, count, codes, labels FROM basket_work_16_level_2
    ) AS itemset
    WHERE id IN (SELECT unnest(ARRAY[lhs, rhs]) FROM basket_work_28_promising)
),
known AS NOT MATERIALIZED (SELECT key, count FROM basket_work_27_keys WHERE size < 3),
shortened AS (
    SELECT rule.rowid AS rule, rule.count, lhs_count, lhs_key, rhs_key, log_limit, unnest(side.items) AS dropped
    FROM basket_work_28_promising AS rule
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
        candidate.rowid AS rule, itemset, group_id, lhs, rhs, baskets, count, lhs_count, rhs_count, lhs_size, lhs_slots, rhs_slots,
        lhs_key, rhs_key, log_limit, promising AND beaten.rule IS NULL AS promising
    FROM basket_work_28_promising AS candidate
    LEFT JOIN beaten ON beaten.rule = candidate.rowid
)
SELECT
    kept.*, kept.count AS disjoint_count,
    lhs.items AS lhs_items, rhs.items AS rhs_items,
    lhs.codes AS lhs_codes, rhs.codes AS rhs_codes, lhs.labels AS lhs_labels, rhs.labels AS rhs_labels
FROM (SELECT * FROM kept) AS kept
JOIN side AS lhs ON lhs.id = kept.lhs
JOIN side AS rhs ON rhs.id = kept.rhs;

ANALYZE basket_work_29_examined;

CREATE TEMP TABLE basket_work_30_comparisons AS
SELECT row_number() OVER () - 1 + 0 AS rowid, *
FROM (
-- A row compares a rule with a shorter form of it, whose left side may be empty. The rule is `proven` if it passes
-- Fisher's test within the baskets of each shorter form.
WITH known AS MATERIALIZED (SELECT id, key, count, slots FROM basket_work_27_keys WHERE size < 3),
masked AS (
    SELECT
        rule, group_id, promising, lhs, count, disjoint_count, lhs_count, log_limit, lhs_slots, rhs_slots, rhs_key, empty_key,
        hashint8extended(CAST(coalesce((lhs_items)[1], 0) + 1 AS BIGINT), 0) AS key_1,
        hashint8extended(CAST(coalesce((lhs_items)[2], 0) + 1 AS BIGINT), 0) AS key_2,
        generate_series(0, CASE WHEN promising THEN (CAST(1 AS BIGINT) << lhs_size) - 1 ELSE 1 END - 1) AS mask
    FROM (
    SELECT * FROM basket_work_29_examined
) AS examined
    JOIN (SELECT group_id, key AS empty_key FROM basket_work_27_keys WHERE id < 0) AS empty USING (group_id)
),
shortened AS (
    SELECT
        *,
        int8xor(key_1 * CAST((mask >> 0) & 1 AS BIGINT), int8xor(key_2 * CAST((mask >> 1) & 1 AS BIGINT), empty_key)) AS shorter_key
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
-- The first term of the tail settles nearly every test without the sum. `passed` is NULL for the others.
tested AS (
    SELECT
        *,
        CASE
            WHEN NOT promising OR first_term > log_limit OR disjoint_count * shorter_count <= lhs_count * shorter_both THEN FALSE
            WHEN disjoint_count < count AND NOT (CAST(disjoint_count AS FLOAT8) * shorter_count - CAST(lhs_count AS FLOAT8) * shorter_both) * abs(CAST(disjoint_count AS FLOAT8) * shorter_count - CAST(lhs_count AS FLOAT8) * shorter_both) * shorter_count
        > greatest(-log_limit - 2, 0) * lhs_count * shorter_both * (shorter_count - lhs_count) * (shorter_count - shorter_both) THEN FALSE
            WHEN first_term + ln(1 / (1 - CAST(lhs_count - count AS FLOAT8) * (shorter_both - count) / (count + 1) / (shorter_count - lhs_count - shorter_both + count + 1))) <= log_limit THEN TRUE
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
        HAVING bool_or(first_term + ln((SELECT 1 + coalesce(sum(exp(greatest(log_term, -700))), 0) FROM (SELECT sum(ln(CAST(1 AS FLOAT8) * CAST(lhs_count - j AS FLOAT8) * (shorter_both - j) / (j + 1) / (shorter_count - lhs_count - shorter_both + j + 1))) OVER (ORDER BY j) AS log_term FROM generate_series(CAST(count AS BIGINT), CAST(least(lhs_count, shorter_both, count + CAST(20 + ceil(9 * sqrt((CAST(lhs_count AS FLOAT8) / (shorter_count)) * shorter_both * (1 - (CAST(lhs_count AS FLOAT8) / (shorter_count))) * (1 - (CAST(shorter_both AS FLOAT8) / (shorter_count))))) AS BIGINT)) - 1 AS BIGINT)) AS j) AS terms)) > log_limit)
    ) AS failing
)
SELECT
    rule, group_id, log_limit, lhs, shorter, shorter_itemset, count, disjoint_count, lhs_count, shorter_count, shorter_both,
    kept, lhs_slots - kept AS added, rhs_slots,
    failed IS NULL AS proven
FROM counted
LEFT JOIN failures ON failed = rule
WHERE failed IS NULL OR mask = 0
) AS unnumbered;

ANALYZE basket_work_30_comparisons;

CREATE TEMP TABLE basket_work_31_compared_sets AS
-- A row is an itemset that a comparison needs by basket size, under a small key; an empty one keeps its id.
SELECT row_number() OVER (ORDER BY id) AS key, id, items, count
FROM (
    SELECT id, array_remove(ARRAY[i1, i2], NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, CAST(NULL AS INTEGER) AS i2, count, codes, labels FROM basket_work_13_level_1 UNION ALL
        SELECT id, i1, i2, count, codes, labels FROM basket_work_16_level_2
    ) AS itemset
    WHERE id IN (SELECT unnest(ARRAY[lhs, shorter, shorter_itemset]) FROM basket_work_30_comparisons)
) AS itemset
UNION ALL
SELECT id, id, array_remove(ARRAY[CAST(NULL AS INTEGER)], NULL), count FROM basket_work_27_keys WHERE id < 0;

ANALYZE basket_work_31_compared_sets;

CREATE TEMP TABLE basket_work_32_sizes AS
-- A row is a stratum, with its number of baskets and their mean size.
SELECT group_id, stratum, CAST(sum(baskets) AS FLOAT8) AS count, (CAST(sum(products * baskets) AS FLOAT8) / (sum(baskets))) AS size
FROM (
    SELECT CAST(0 AS BIGINT) AS group_id, CAST(CASE WHEN products <= 10 THEN products ELSE 10 + ceil(ln((CAST(products AS FLOAT8) / (10))) / ln(1.2) - 1e-9) END AS INTEGER) AS stratum, products AS products, count(*) AS baskets
    FROM basket_work_6_baskets
    GROUP BY 1, 2, 3
) AS counted
GROUP BY group_id, stratum;

ANALYZE basket_work_32_sizes;

-- A row is a size, with its number of itemsets.
SELECT cardinality(items) AS size, count(*) AS itemsets FROM basket_work_31_compared_sets WHERE cardinality(items) > 0 GROUP BY 1 ORDER BY 1;

CREATE TEMP TABLE basket_work_33_positions AS
-- A row is a basket with its bit in the bitmaps. No block spans two strata.
-- Baskets are numbered within chunks, so that no window holds them all.
WITH basket AS (
    SELECT rowid AS basket, rowid / 1048576 AS chunk, CAST(CASE WHEN products <= 10 THEN products ELSE 10 + ceil(ln((CAST(products AS FLOAT8) / (10))) / ln(1.2) - 1e-9) END AS INTEGER) AS stratum
    FROM basket_work_6_baskets
),
start AS (
    SELECT stratum, chunk, CAST(sum(blocks) OVER (ORDER BY stratum, chunk) - blocks AS BIGINT) * 63 AS first_bit
    FROM (SELECT stratum, chunk, count(*) / 63 + 1 AS blocks FROM basket GROUP BY stratum, chunk) AS counted
)
SELECT basket, stratum, CAST((first_bit + earlier) / 63 AS INTEGER) AS block, CAST((first_bit + earlier) % 63 AS INTEGER) AS bit_offset
FROM (SELECT *, row_number() OVER (PARTITION BY stratum, chunk ORDER BY basket) - 1 AS earlier FROM basket) AS numbered
JOIN start USING (stratum, chunk);

ANALYZE basket_work_33_positions;

CREATE TEMP TABLE basket_work_34_global_bitmaps AS
-- A row is a block of an item's bitmap, which has a bit for each basket. Empty blocks are left out.
-- Read through a materialised CTE, a small table keeps all cores busy.
WITH basket AS MATERIALIZED (
    SELECT items, stratum, block, bit_offset
    FROM basket_work_6_baskets AS basket
    JOIN basket_work_33_positions AS position ON position.basket = basket.rowid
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
JOIN (SELECT DISTINCT CAST(item AS BIGINT) AS bitmap_id FROM (SELECT unnest(items) AS item FROM basket_work_31_compared_sets) AS member) AS wanted USING (bitmap_id)
GROUP BY block, bitmap_id;

ANALYZE basket_work_34_global_bitmaps;

CREATE TEMP TABLE basket_work_35_itemsets AS
-- A row counts the baskets of one stratum that hold an itemset. Counts of 0 are left out.
WITH block AS (
    SELECT key, e1.stratum AS stratum, CAST(bit_count(e1.w0) AS INTEGER) AS count
    FROM (
    SELECT * FROM basket_work_34_global_bitmaps
) AS e1
    JOIN (
        SELECT key, (items)[1] AS i1
        FROM basket_work_31_compared_sets AS sized WHERE cardinality(items) BETWEEN 1 AND 1
    ) AS itemset ON i1 = e1.bitmap_id
    WHERE TRUE
    UNION ALL
    SELECT key, e1.stratum AS stratum, CAST(bit_count(e1.w0 & e2.w0) AS INTEGER) AS count
    FROM (
    SELECT * FROM basket_work_34_global_bitmaps
) AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2
        FROM basket_work_31_compared_sets AS sized WHERE cardinality(items) BETWEEN 2 AND 2
    ) AS itemset ON i1 = e1.bitmap_id
    JOIN (
        SELECT * FROM basket_work_34_global_bitmaps WHERE bitmap_id IN (SELECT (items)[2] FROM basket_work_31_compared_sets AS sized WHERE cardinality(items) BETWEEN 2 AND 2)
    ) AS e2 ON CAST(e2.bitmap_id AS BIGINT) * 3654435761 + e2.block = CAST(i2 AS BIGINT) * 3654435761 + e1.block
    WHERE TRUE
    UNION ALL
    SELECT key, stratum, CAST(count AS FLOAT8) FROM (
-- No row: there is nothing to count.
SELECT key, 0 AS stratum, CAST(0 AS BIGINT) AS count FROM basket_work_31_compared_sets WHERE FALSE
) AS so_far
)
SELECT key, stratum, CAST(sum(count) AS BIGINT) AS count
FROM block
GROUP BY key, stratum
HAVING sum(block.count) > 0;

ANALYZE basket_work_35_itemsets;

DROP TABLE IF EXISTS pg_temp.basket_work_33_positions, pg_temp.basket_work_34_global_bitmaps;

CREATE TEMP TABLE basket_work_36_size_tests AS
-- A row is a comparison of a rule with a shorter form, made again among baskets of like size.
WITH compared AS (
    SELECT
        comparison.rowid AS comparison, group_id, lhs.key AS lhs_key, kept, added, rhs_slots,
        shorter.key * 8 AS shorter_first, shorter_both.key * 8 AS shorter_both_first
    FROM basket_work_30_comparisons AS comparison
    JOIN basket_work_31_compared_sets AS lhs ON lhs.id = comparison.lhs
    JOIN basket_work_31_compared_sets AS shorter ON shorter.id = comparison.shorter
    JOIN basket_work_31_compared_sets AS shorter_both ON shorter_both.id = comparison.shorter_itemset
),
-- One number is a cheaper join key than two.
size_count AS NOT MATERIALIZED (
    SELECT key * 8 + stratum AS number, count FROM (
    SELECT key, stratum, CAST(count AS FLOAT8) AS count FROM basket_work_35_itemsets
    UNION ALL
    SELECT -1 - group_id, stratum, count FROM basket_work_32_sizes
) AS counted
),
tables AS (
    SELECT
        comparison, CAST(lhs.count AS FLOAT8) AS with_lhs, shorter_both.count AS with_rhs, shorter.count AS total,
        greatest(1e-6, 1 - (CAST(added AS FLOAT8) / (greatest(stratum.size - kept, 1)))) AS odds
    FROM (
    SELECT * FROM compared
) AS compared
    JOIN basket_work_35_itemsets AS lhs ON lhs.key = lhs_key
    JOIN basket_work_32_sizes AS stratum ON stratum.group_id = compared.group_id AND stratum.stratum = lhs.stratum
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
)
SELECT
    comparison, rule, lhs, shorter, shorter_itemset, rhs_slots, added, proven, log_limit, expected, variance, shorter_both AS whole_count,
    (CAST(shorter_both AS FLOAT8) / (shorter_count)) AS shorter_confidence,
    least(
        CASE WHEN (disjoint_count - expected) > 0 AND variance > 0 THEN (disjoint_count - expected) - (variance + (disjoint_count - expected)) * ln(1 + (disjoint_count - expected) / variance) ELSE 0 END,
        CASE WHEN disjoint_count > expected + 1e-6 THEN
        (disjoint_count) * ln(greatest(expected, 1e-9) / (disjoint_count)) + (lhs_count - (disjoint_count)) * ln((lhs_count - (expected)) / greatest(lhs_count - (disjoint_count), 1e-9))
    ELSE 0 END,
        CASE WHEN neither > neither - disjoint_count + expected + 1e-6 THEN
        (neither) * ln(greatest(neither - disjoint_count + expected, 1e-9) / (neither)) + (shorter_count - lhs_count - (neither)) * ln((shorter_count - lhs_count - (neither - disjoint_count + expected)) / greatest(shorter_count - lhs_count - (neither), 1e-9))
    ELSE 0 END
    ) AS log_p
FROM (
    SELECT rowid AS comparison, *, shorter_count - lhs_count - shorter_both + disjoint_count AS neither FROM basket_work_30_comparisons
) AS counted
JOIN by_chance USING (comparison);

ANALYZE basket_work_36_size_tests;

CREATE TEMP TABLE basket_work_37_passed AS
-- A row is a comparison of a rule that has passed all tests so far, with the model that gives its chances.
-- With `every_rule`, the others are compared with chance too, for their figures alone.
WITH surviving AS (
    SELECT rule FROM basket_work_36_size_tests GROUP BY rule HAVING bool_and(proven) AND (round(CAST(max(log_p) AS FLOAT8) * 1e6) / 1e6) <= min(log_limit)
),
compared AS (
    SELECT
        comparison, rule, test.lhs, examined.rhs, shorter AS base, shorter_itemset AS whole, expected, variance, count, disjoint_count,
        lhs_count, CAST(whole_count AS FLOAT8) AS whole_count, surviving.rule IS NOT NULL AS survives,
        CASE WHEN shorter < 0 AND test.rhs_slots > 0 THEN added ELSE 0 END AS filled_slots,
0 AS skipped
    FROM basket_work_36_size_tests AS test
    JOIN basket_work_29_examined AS examined USING (rule)
    LEFT JOIN surviving USING (rule)
    WHERE surviving.rule IS NOT NULL
)
SELECT *, CAST(dense_rank() OVER (ORDER BY whole, base, skipped) AS INTEGER) AS model FROM compared;

ANALYZE basket_work_37_passed;

CREATE TEMP TABLE basket_work_38_itemsets AS
-- A row is an itemset whose baskets the tests per customer need.
SELECT id AS key, items
FROM (
    SELECT id, array_remove(ARRAY[i1, i2, i3], NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, CAST(NULL AS INTEGER) AS i2, CAST(NULL AS INTEGER) AS i3, count, codes, labels FROM basket_work_13_level_1 UNION ALL
        SELECT id, i1, i2, CAST(NULL AS INTEGER) AS i3, count, codes, labels FROM basket_work_16_level_2 UNION ALL
        SELECT id, i1, i2, i3, count, codes, labels FROM basket_work_21_level
    ) AS itemset
    WHERE id IN (SELECT unnest(ARRAY[lhs, base, whole]) FROM basket_work_37_passed)
) AS itemset;

ANALYZE basket_work_38_itemsets;

-- A row is a size, with its number of itemsets.
SELECT cardinality(items) AS size, count(*) AS itemsets FROM basket_work_38_itemsets WHERE cardinality(items) > 0 GROUP BY 1 ORDER BY 1;

CREATE TEMP TABLE basket_work_39_holders AS
-- A row is an itemset and a basket that holds it.
WITH entry AS MATERIALIZED (
    SELECT item, basket, buyer_id, cell
    FROM (
        SELECT basket, buyer_id, cell, unnest(items) AS item
        FROM basket_work_6_baskets AS listed
        JOIN basket_work_25_baskets AS shopper ON shopper.basket = listed.rowid
    ) AS entry
    WHERE item IN (SELECT unnest(items) FROM basket_work_38_itemsets)
)
SELECT key, e1.basket, e1.buyer_id, e1.cell
FROM (
    SELECT * FROM entry
) AS e1
    JOIN (
        SELECT key, (items)[1] AS i1
        FROM basket_work_38_itemsets AS sized WHERE cardinality(items) BETWEEN 1 AND 1
    ) AS itemset ON i1 = e1.item
    WHERE TRUE
UNION ALL
SELECT key, e1.basket, e1.buyer_id, e1.cell
FROM (
    SELECT * FROM entry
) AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2
        FROM basket_work_38_itemsets AS sized WHERE cardinality(items) BETWEEN 2 AND 2
    ) AS itemset ON i1 = e1.item
    JOIN (
        SELECT * FROM entry WHERE item IN (SELECT (items)[2] FROM basket_work_38_itemsets AS sized WHERE cardinality(items) BETWEEN 2 AND 2)
    ) AS e2 ON CAST(e2.item AS BIGINT) * 3654435761 + e2.basket = CAST(i2 AS BIGINT) * 3654435761 + e1.basket
    WHERE TRUE;

ANALYZE basket_work_39_holders;

CREATE TEMP TABLE basket_work_40_samples AS
-- A row is a left side, with the share of the customers that is enough to test its rules.
SELECT
    lhs,
    least(1, greatest(
        (CAST(30000 AS FLOAT8) / (min(lhs_count))), (CAST(1000 AS FLOAT8) / (min(count))), (CAST(2000 AS FLOAT8) / (60))
    )) AS share
FROM basket_work_37_passed
GROUP BY lhs;

ANALYZE basket_work_40_samples;

CREATE TEMP TABLE basket_work_41_baskets AS
-- A row is a basket with a left side. `lhs_share` is the share of its cell's baskets that have that side, and `baskets`
-- the number of its buyer's.
WITH held AS MATERIALIZED (
    SELECT lhs, basket, buyer_id, cell, share FROM basket_work_39_holders AS holder JOIN basket_work_40_samples AS sampled ON sampled.lhs = holder.key
),
in_cell AS (SELECT lhs, cell, count(*) AS with_lhs FROM held GROUP BY lhs, cell)
SELECT
    lhs, basket, buyer_id, count(*) OVER (PARTITION BY lhs, buyer_id) AS baskets, (CAST(with_lhs AS FLOAT8) / (cell.count)) AS lhs_share, size, stratum, c1
FROM (
    SELECT lhs, basket, buyer_id, cell FROM held WHERE share >= 1
    UNION ALL
    SELECT lhs, basket, held.buyer_id, held.cell
    FROM (SELECT * FROM held WHERE share < 1) AS held
    JOIN basket_work_25_baskets AS shopper USING (basket)
    WHERE draw < share
) AS drawn
JOIN in_cell USING (lhs, cell)
JOIN basket_work_26_cells AS cell USING (cell)
-- In this order, the sums for one buyer stay in the cache.
ORDER BY lhs, buyer_id;

ANALYZE basket_work_41_baskets;

CREATE TEMP TABLE basket_work_42_buyers AS
-- A row is a buyer of a left side, with the number of their baskets that have it.
SELECT lhs, buyer_id, count(*) AS baskets FROM basket_work_41_baskets GROUP BY lhs, buyer_id;

ANALYZE basket_work_42_buyers;

CREATE TEMP TABLE basket_work_43_models AS
-- A row is a model that some comparison needs.
SELECT DISTINCT model, base, whole, rhs, skipped FROM basket_work_37_passed;

ANALYZE basket_work_43_models;

CREATE TEMP TABLE basket_work_44_cell_counts AS
-- A row counts the baskets of one cell that hold an itemset of some model. Those of an empty itemset are its group's.
WITH counted AS (
    SELECT key, cell, count(*) AS count
    FROM basket_work_39_holders
    WHERE key IN (SELECT base FROM basket_work_43_models UNION ALL SELECT whole FROM basket_work_43_models)
    GROUP BY key, cell
    UNION ALL
    SELECT -1 - group_id, cell, count FROM basket_work_26_cells
)
SELECT key, stratum, c1, CAST(counted.count AS FLOAT8) AS count
FROM counted
JOIN basket_work_26_cells AS cell USING (cell);

ANALYZE basket_work_44_cell_counts;

CREATE TEMP TABLE basket_work_45_rates AS
-- A row is a model's rate in one size stratum.
WITH by_stratum AS MATERIALIZED (SELECT key, stratum, sum(count) AS count FROM basket_work_44_cell_counts GROUP BY key, stratum)
SELECT model, base, whole.stratum, CAST(model AS BIGINT) * 8 + whole.stratum AS slot, whole.count / base.count AS rate
FROM by_stratum AS whole
JOIN basket_work_43_models AS model ON model.whole = whole.key
JOIN by_stratum AS base ON base.key = model.base AND base.stratum = whole.stratum;

ANALYZE basket_work_45_rates;

CREATE TEMP TABLE basket_work_46_next_index AS
-- A row is a model's index for one value of control 1: what was bought over what the earlier factors expect.
-- Each earlier factor is averaged over that value's baskets on its own, so the work grows with the sum of their values.
-- Adding 1 to both sides keeps an index near 1 where there is little to go by.
WITH cell AS MATERIALIZED (SELECT * FROM basket_work_44_cell_counts WHERE key IN (SELECT base FROM basket_work_43_models)),
by_size AS (
    SELECT model, value, sum(count * rate) AS expected, sum(count) AS baskets
    FROM basket_work_45_rates AS rate
    JOIN (SELECT key AS base, stratum, c1 AS value, sum(count) AS count FROM cell GROUP BY 1, 2, 3) AS margin USING (base, stratum)
    GROUP BY model, value
),
expected AS (
    SELECT model, value, baskets, expected AS expected
    FROM by_size
),
observed AS (SELECT key, c1 AS value, sum(count) AS observed FROM basket_work_44_cell_counts GROUP BY key, c1)
SELECT
    model, base, value, CAST(model AS BIGINT) * 8 + value AS slot,
    CASE WHEN applies THEN (bought + 1) / (expected + 1) ELSE 1 END AS factor,
    CASE WHEN applies THEN (bought + 1) / (expected + 1) * (greatest(baskets - expected, 0) + 1) / (baskets - bought + 1) ELSE 1 END AS odds
FROM (
    SELECT expected.*, base, coalesce(observed, 0) AS bought, (skipped & 1) = 0 AS applies
    FROM expected
    JOIN basket_work_43_models AS model ON model.model = expected.model
    LEFT JOIN observed ON observed.key = model.whole AND observed.value = expected.value
) AS compared;

ANALYZE basket_work_46_next_index;

CREATE TEMP TABLE basket_work_47_visits AS
-- A row is a basket of a shorter form, with its buyer and its cell.
SELECT base, buyer_id, stratum, c1, draw
FROM (
    SELECT -1 - group_id AS base, buyer_id, cell, draw FROM basket_work_25_baskets WHERE comes_back
    UNION ALL
    SELECT key, buyer_id, cell, NULL FROM basket_work_39_holders WHERE key IN (SELECT base FROM basket_work_37_passed)
) AS held
JOIN basket_work_26_cells AS cell USING (cell);

ANALYZE basket_work_47_visits;

CREATE TEMP TABLE basket_work_48_wanted AS
-- A row is a model and a customer who has baskets beyond those with some left side, with how often they bought the
-- right side in all their baskets of the shorter form.
SELECT model, base, buyer_id, visits, coalesce(bought, 0) AS bought
FROM (
    SELECT DISTINCT model, base, whole, buyer_id, visits
    FROM basket_work_42_buyers AS buyer
    JOIN basket_work_37_passed AS compared USING (lhs)
    JOIN (SELECT base, buyer_id, count(*) AS visits FROM basket_work_47_visits GROUP BY base, buyer_id) AS counted USING (base, buyer_id)
    WHERE visits > baskets
) AS wanted
LEFT JOIN (
    SELECT key AS whole, buyer_id, count(*) AS bought FROM basket_work_39_holders WHERE key IN (SELECT whole FROM basket_work_37_passed) GROUP BY key, buyer_id
) AS purchases USING (whole, buyer_id)
-- In this order, a customer's baskets stay in the cache.
ORDER BY buyer_id;

ANALYZE basket_work_48_wanted;

-- The one row counts the chances that a sum over every basket takes.
SELECT CAST(coalesce(sum(visits), 0) AS BIGINT) FROM basket_work_48_wanted;

CREATE TEMP TABLE basket_work_49_summed AS
-- A row is a model and a customer, with the right side's summed chance in all their baskets of the shorter form.
SELECT
    wanted.model, wanted.buyer_id, bought,
    sum(1 * least(1, least(1, rate * greatest(1 * index_1.factor, 1 * index_1.odds / (1 - rate + rate * 1 * index_1.odds))) * 1)) AS all_chances
FROM (SELECT * FROM basket_work_48_wanted WHERE TRUE) AS wanted
JOIN basket_work_47_visits AS cell ON CAST(cell.base AS BIGINT) * 3654435761 + cell.buyer_id = CAST(wanted.base AS BIGINT) * 3654435761 + wanted.buyer_id
JOIN basket_work_45_rates AS rate ON rate.slot = CAST(wanted.model AS BIGINT) * 8 + cell.stratum
    JOIN basket_work_46_next_index AS index_1 ON index_1.slot = CAST(wanted.model AS BIGINT) * 8 + cell.c1


GROUP BY wanted.model, wanted.buyer_id, bought;

ANALYZE basket_work_49_summed;

CREATE TEMP TABLE basket_work_50_with_lhs AS
-- A row is a comparison and a buyer of its left side. Over their baskets with that side, it counts the right side, and
-- sums its chances: by size alone, with the controls, and with promotions too.
WITH basket AS (
    SELECT
        comparison, cell.buyer_id, cell.baskets, rate, hit.key IS NOT NULL AS is_hit, least(1, rate * greatest(1 * index_1.factor, 1 * index_1.odds / (1 - rate + rate * 1 * index_1.odds))) AS controlled,
        1 AS promotion_factor,
        greatest(1e-6, 1 - filled_slots / size) AS against_others,
        -- The more of a cell's baskets have the left side, the less they differ from the cell as a whole.
        greatest(1e-6, 1 - filled_slots / size) / (1 - least(1 - 1e-6, filled_slots / size) * lhs_share) AS against_cell
    FROM basket_work_41_baskets AS cell
    JOIN basket_work_37_passed AS compared USING (lhs)
    JOIN basket_work_45_rates AS rate ON rate.slot = CAST(compared.model AS BIGINT) * 8 + cell.stratum
    JOIN basket_work_46_next_index AS index_1 ON index_1.slot = CAST(compared.model AS BIGINT) * 8 + cell.c1


    LEFT JOIN (SELECT key, basket FROM basket_work_39_holders WHERE key IN (SELECT whole FROM basket_work_37_passed)) AS hit
        ON CAST(hit.key AS BIGINT) * 3654435761 + hit.basket = CAST(compared.whole AS BIGINT) * 3654435761 + cell.basket
    OFFSET 0
)
SELECT
    comparison, buyer_id, min(baskets) AS baskets, count(CASE WHEN is_hit THEN 1 END) AS observed,
    sum(rate * against_cell / (1 - rate * (1 - against_cell))) AS plain,
    sum(controlled * against_cell / (1 - controlled * (1 - against_cell))) AS controlled,
    sum(chance) AS chances, sum(chance * against_others / (1 - chance * (1 - against_others))) AS expected
FROM (SELECT *, least(1, controlled * promotion_factor) AS chance FROM basket) AS basket
GROUP BY comparison, buyer_id;

ANALYZE basket_work_50_with_lhs;

CREATE TEMP TABLE basket_work_51_estimates AS
-- A row is a comparison. It sets each buyer's baskets with the left side against their other baskets, and sums over buyers.
WITH buyer AS MATERIALIZED (
    SELECT
        own.*, observed * (CAST(disjoint_count AS FLOAT8) / (count)) AS hits,
        coalesce(bought - observed, 0) AS other_hits,
        -- Two sums of the same chances may differ in their last digits, which must not count as other baskets.
        CASE WHEN all_chances - chances > 1e-9 THEN all_chances - chances ELSE 0 END AS other_chances
    FROM basket_work_50_with_lhs AS own
    JOIN basket_work_37_passed AS compared USING (comparison)
    LEFT JOIN (SELECT * FROM basket_work_49_summed WHERE model IN (SELECT model FROM basket_work_37_passed)) AS habit USING (model, buyer_id)
),
weighed AS NOT MATERIALIZED (SELECT *, expected / (other_chances + 1) AS weight FROM buyer),
pooled AS (
    SELECT
        comparison, sum(chances) AS chances, sum(weight) AS weights, sum(weight / sqrt(baskets)) AS test_weights,
        sum(CASE WHEN other_chances > 0 THEN weight / sqrt(baskets) ELSE 0 END) AS returning_weights,
        sum(weight * other_hits) AS other_hits, sum(weight * other_chances) AS other_chances,
        -- What one purchase weighs in these sums.
        coalesce(sum(weight * weight * other_chances) / nullif(sum(weight * other_chances), 0), 1) + 1e-12 AS one
    FROM weighed
    GROUP BY comparison
),
side AS MATERIALIZED (SELECT lhs, count(*) AS buyers, CAST(sum(baskets) AS FLOAT8) AS baskets FROM basket_work_42_buyers GROUP BY lhs),
-- A buyer's taste for the right side starts from that of all these buyers, and theirs from all baskets without the left side.
taste AS (
    SELECT
        comparison,
        (other_hits + one * (whole_count - count + 1) / (greatest(whole_count - chances * lhs_count / side.baskets, 0) + 1))
            / (other_chances + one) AS taste,
        weights / (other_chances + one) AS leverage, test_weights / (other_chances + one) AS test_leverage,
        returning_weights / (other_chances + one) AS returning_leverage
    FROM pooled
    JOIN basket_work_37_passed AS compared USING (comparison)
    JOIN side USING (lhs)
),
-- `pull` is how far a buyer moves the pooled taste, and with it what is usual for all the others.
compared AS (
    SELECT
        *, least(baskets, weight * (other_hits + taste)) AS usual, weight * (other_hits - taste * other_chances) AS pull,
        -- For the test, a buyer weighs as the root of their baskets, so that a few regulars do not drown the rest.
        -- A buyer with other baskets does without the cap, which would cut off their errors on one side only.
        (hits - least(CASE WHEN other_chances = 0 THEN baskets END, weight * (other_hits + taste))) / sqrt(baskets) AS excess
    FROM weighed
    JOIN taste USING (comparison)
),
summed AS (
    SELECT
        comparison, sum(observed) AS observed, sum(hits) AS hits, sum(usual) AS usual, sum(controlled) AS controlled_hits,
        sum(power(hits - usual - leverage * pull, 2)) AS squares,
        -- The buyers with both sides, where a few who bought most of them count as few.
        sum(hits) * sum(hits) / (sum(hits * hits) + 1e-9) AS holders,
        -- Whether the buyers' own taste, beyond all controls, makes up most of the excess over basket size.
        2 * sum(usual - expected) > sum(hits - plain) AS is_taste,
        -- Each buyer votes with the share of their baskets that have the right side.
        sum(hits / baskets) AS votes, sum(plain / baskets) AS plain, sum(controlled / baskets) AS controlled,
        sum(excess) AS excess, sum(usual / sqrt(baskets)) AS weighted_usual,
        -- Where the right side is nearly sure, the spread that was seen understates what chance can do.
        greatest(
            sum(power(excess - test_leverage * pull, 2)), sum(usual * (1 - usual / baskets) / baskets)
        ) AS excess_variance,
        -- Those who came back may show it alone, where the pooled taste does not fit the others, such as guests.
        sum(CASE WHEN other_chances > 0 THEN excess END) / sqrt(1e-9 + greatest(
            sum(CASE WHEN other_chances > 0 THEN power(excess - returning_leverage * pull, 2) END),
            sum(CASE WHEN other_chances > 0 THEN usual * (1 - usual / baskets) / baskets END)
        )) AS t_of_returning
    FROM compared
    GROUP BY comparison
)
SELECT summed.*, buyers, lhs_count / side.baskets AS scale
FROM summed
JOIN basket_work_37_passed AS compared USING (comparison)
JOIN side USING (lhs);

ANALYZE basket_work_51_estimates;

DROP TABLE IF EXISTS pg_temp.basket_work_50_with_lhs;

DROP TABLE IF EXISTS pg_temp.basket_work_43_models, pg_temp.basket_work_44_cell_counts, pg_temp.basket_work_45_rates, pg_temp.basket_work_46_next_index, pg_temp.basket_work_47_visits, pg_temp.basket_work_48_wanted, pg_temp.basket_work_49_summed;

CREATE TEMP TABLE basket_work_52_tests AS
-- A row is a rule with what it adds, and with its weakest comparison in each test, as ln p. Where customers come back,
-- the votes and the test within customers each get half of the significance level.
WITH tested AS (
    SELECT
        -- Where a season's baskets nearly all have the left side, the others are no measure of what is usual in it.
        hits - controlled_hits > 3 * sqrt(controlled_hits) AS beats_controls,
        rule, base, survives, count, usual, t_of_returning, holders, is_taste, CAST(NULL AS FLOAT8) AS promoted_share,
        coalesce(count / nullif(CAST(observed AS FLOAT8), 0), scale) AS scale,
        -- The spread over buyers, and the error of the rate in the baskets without the left side.
        greatest(squares - (hits - usual) * (hits - usual) / greatest(buyers, 2), 0) + usual * usual / (whole_count - count + 1) AS spread,
CASE WHEN votes > plain + 1e-6 THEN
        (votes) * ln(greatest(plain, 1e-9) / (votes)) + (buyers - (votes)) * ln((buyers - (plain)) / greatest(buyers - (votes), 1e-9))
    ELSE 0 END + ln(2) AS by_customer,
CASE WHEN votes > controlled + 1e-6 THEN
        (votes) * ln(greatest(controlled, 1e-9) / (votes)) + (buyers - (votes)) * ln((buyers - (controlled)) / greatest(buyers - (votes), 1e-9))
    ELSE 0 END + ln(2) AS by_control,
CAST(NULL AS FLOAT8) AS by_promotion,
        FALSE AS only_promoted,
        excess / sqrt(excess_variance + weighted_usual * weighted_usual / (whole_count - count + 1) + 1e-9) AS t
    FROM basket_work_51_estimates AS estimate
    JOIN basket_work_37_passed AS compared USING (comparison)
),
bounded AS (
    SELECT
        *,
        least(greatest(by_customer, by_control, by_promotion), CASE WHEN t > 0 AND beats_controls THEN ln(2) - t * t / 2 END) AS by_either
    FROM tested
)
SELECT
    rule,
    (round(CAST(max(CASE WHEN survives THEN by_customer END) AS FLOAT8) * 1e6) / 1e6) AS by_customer,
    (round(CAST(max(CASE WHEN survives THEN by_control END) AS FLOAT8) * 1e6) / 1e6) AS by_control,
    (round(CAST(max(CASE WHEN survives THEN by_promotion END) AS FLOAT8) * 1e6) / 1e6) AS by_promotion,
    (round(CAST(max(CASE WHEN survives THEN by_either END) AS FLOAT8) * 1e6) / 1e6) AS by_either,
    (round(CAST(min(CASE WHEN survives THEN greatest(t, t_of_returning) END) AS FLOAT8) * 1e6) / 1e6) AS t,
    (round(CAST(min(CASE WHEN survives AND is_taste AND holders >= 9.999 THEN greatest(t, t_of_returning) END) AS FLOAT8) * 1e6) / 1e6) AS t_of_many,
    bool_or(survives AND only_promoted) AS only_promoted,
    max(CASE WHEN base < 0 THEN usual * scale END) AS usual_count,
    max(CASE WHEN base < 0 THEN sqrt(spread) * scale END) AS standard_error,
    max(CASE WHEN base < 0 THEN promoted_share END) AS promoted_share
FROM bounded
GROUP BY rule;

ANALYZE basket_work_52_tests;

CREATE TEMP TABLE basket_work_53_verdicts AS
-- A row is an examined rule with its verdict. Sums are rounded, so that the order of summing does not show.
WITH weakest AS (
    SELECT
        rule,
        bool_and(proven) AS proven,
        greatest((round(CAST(max(CASE WHEN shorter < 0 THEN expected END) AS FLOAT8) * 1e7) / 1e7), 1e-7) AS expected_count,
        (round(CAST(max(CASE WHEN shorter < 0 THEN test.log_p END) AS FLOAT8) * 1e6) / 1e6) AS log_p,
        (round(CAST(max(test.log_p) AS FLOAT8) * 1e6) / 1e6) AS by_size,
        max(shorter_confidence) AS best_shorter
    FROM basket_work_36_size_tests AS test
    GROUP BY rule
),
tested AS (
    SELECT
        examined.*, proven, expected_count, log_p, best_shorter,
        CASE
            WHEN NOT proven THEN 'unproven'
            WHEN by_size > log_limit THEN 'basket size'
            WHEN by_either > log_limit THEN CASE
                WHEN t_of_many < least(3, sqrt(-2 * log_limit)) THEN 'same shoppers'
                WHEN by_customer > log_limit THEN 'few customers'
                -- A promotion in all stores at once is a season to the controls.
                WHEN by_control > log_limit AND coalesce(promoted_share, 0) <= 0.5 THEN 'store or season'
                ELSE 'promotion'
            END
            WHEN only_promoted THEN 'promotion'
            WHEN t < least(3, sqrt(-2 * log_limit)) THEN 'same shoppers'
        END AS failure,
        greatest(by_size, by_either) AS weakest_log_p,
        usual_count, standard_error, promoted_share
    FROM basket_work_29_examined AS examined
    JOIN weakest USING (rule)
    LEFT JOIN basket_work_52_tests AS per_customer USING (rule)
)
SELECT
    itemset, lhs_items || rhs_items AS items, lhs_codes, rhs_codes, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, expected_count,
    CASE
        WHEN failure IS NOT NULL THEN failure
        WHEN row_number() OVER (
            PARTITION BY itemset ORDER BY failure IS NULL DESC, (CAST(count AS FLOAT8) / (lhs_count)) DESC, rhs_count, lhs_codes
        ) > 1 THEN 'mirror'
        ELSE 'top'
    END AS verdict,
    CASE WHEN proven THEN (log_limit - CAST('-2.995732273553991' AS DOUBLE PRECISION) - weakest_log_p) / ln(10) END AS evidence,
    CASE WHEN least(0, log_p - log_limit + CAST('-2.995732273553991' AS DOUBLE PRECISION)) < -700 THEN 0 ELSE exp(least(0, log_p - log_limit + CAST('-2.995732273553991' AS DOUBLE PRECISION))) END AS size_p_value,
    CASE WHEN proven THEN (CAST(count AS FLOAT8) / (lhs_count)) - best_shorter END AS improvement,
    (round(CAST(usual_count AS FLOAT8) * 1e6) / 1e6) AS usual_count, (round(CAST(standard_error AS FLOAT8) * 1e6) / 1e6) AS standard_error, promoted_share
FROM tested;

ANALYZE basket_work_53_verdicts;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

DROP TABLE IF EXISTS pg_temp.basket_work_27_keys, pg_temp.basket_work_28_promising, pg_temp.basket_work_29_examined, pg_temp.basket_work_30_comparisons, pg_temp.basket_work_32_sizes, pg_temp.basket_work_36_size_tests, pg_temp.basket_work_37_passed, pg_temp.basket_work_38_itemsets, pg_temp.basket_work_39_holders, pg_temp.basket_work_40_samples, pg_temp.basket_work_41_baskets, pg_temp.basket_work_42_buyers, pg_temp.basket_work_51_estimates, pg_temp.basket_work_52_tests;

-- A row is a verdict with its number of rules.
SELECT verdict, count(*) AS rules FROM basket_work_53_verdicts GROUP BY verdict ORDER BY verdict;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

CREATE TEMP TABLE basket_work_54_refunds AS
-- A row is a purchase with the part of it that was refunded later. A refund is set against the customer's latest
-- earlier purchases of the item. So a purchase is refunded by as much as the running balance later falls below it.
WITH balances AS (
    SELECT
        purchase.rowid AS purchase, customer, item_key, value,
        sum(value) OVER in_time AS balance,
        row_number() OVER in_time AS position
    FROM basket_work_9_purchases AS purchase
    JOIN (SELECT DISTINCT customer, item_key FROM basket_work_9_purchases WHERE value < 0) AS returned USING (customer, item_key)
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

ANALYZE basket_work_54_refunds;

-- The one row totals the money of a run.
WITH total AS (
    SELECT
        coalesce(sum(value) FILTER (WHERE value > 0), 0) + (SELECT coalesce(sum(value), 0) FROM basket_work_4_invoices WHERE is_plain)
    - (SELECT coalesce(sum(value), 0) FROM basket_work_9_purchases WHERE is_plain = 1) AS sold,
        coalesce(-sum(value) FILTER (WHERE value < 0), 0) AS refunded,
        (SELECT coalesce(sum(refunded), 0) FROM basket_work_54_refunds) AS matched,
        count(*) FILTER (WHERE bought AND value IS NULL) AS without_value
    FROM basket_work_9_purchases
)
SELECT
    CAST(sold - matched AS FLOAT8) AS revenue,
    CAST(refunded AS FLOAT8) AS refunded,
    CAST(refunded - matched AS FLOAT8) AS unmatched,
    without_value
FROM total;

CREATE TEMP TABLE basket_work_55_net_values AS
-- A row is an item in a basket, with its value net of refunds; NULL if it has no price. Rare items only with `every_item`.
-- A category has the value of its products.
WITH netted AS MATERIALIZED (
    SELECT basket.rowid AS basket, code.id AS item, CASE WHEN is_plain = 1 THEN -coalesce(refunded, 0) WHEN value < 0 THEN 0 ELSE value - coalesce(refunded, 0) END AS value
    FROM (SELECT rowid AS purchase, * FROM basket_work_9_purchases WHERE bought) AS purchase
    JOIN basket_work_3_codes AS code USING (item_key)
    JOIN basket_work_6_baskets AS basket USING (basket_1)
    LEFT JOIN basket_work_54_refunds USING (purchase)
),
-- Most baskets have one line for each item and no refund, and need no sum.
plain AS NOT MATERIALIZED (
    SELECT basket.rowid AS basket, line_ids, line_values, basket.products = basket.lines AND refunded.basket IS NULL AS is_final
    FROM (SELECT basket_1, line_ids, line_values FROM basket_work_4_invoices WHERE is_plain) AS invoice
    JOIN basket_work_6_baskets AS basket USING (basket_1)
    LEFT JOIN (SELECT DISTINCT basket FROM netted) AS refunded ON refunded.basket = basket.rowid
),
net AS (
    SELECT *
    FROM (
        SELECT basket, unnest(line_ids) AS item, unnest(line_values) AS value FROM plain WHERE is_final
        UNION ALL
        SELECT basket, item, CASE WHEN abs(sum(value)) < 1e12 THEN CAST(sum(value) AS NUMERIC(19, 6)) END
        FROM (SELECT basket, unnest(line_ids) AS item, unnest(line_values) AS value FROM plain WHERE NOT is_final UNION ALL SELECT * FROM netted) AS part
        GROUP BY basket, item
    ) AS entry
)
SELECT * FROM net;

ANALYZE basket_work_55_net_values;

CREATE TEMP TABLE basket_work_56_rhs_values AS
-- A row is a right side, or the left side of a pair, with the sum of its items' median values in a basket; NULL if one has no price.
WITH own AS (SELECT codes, unnest(items) AS item FROM (
    SELECT id, array_remove(ARRAY[i1], NULL) AS items, count, codes, labels
    FROM (
        SELECT id, i1, count, codes, labels FROM basket_work_13_level_1
    ) AS itemset
    WHERE id IN (SELECT rhs FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_23_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_24_rules
) AS rule UNION ALL SELECT lhs FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_23_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_24_rules
) AS rule WHERE size = 2)
) AS side),
member AS (
    SELECT * FROM own
),
typical AS (
    SELECT item, percentile_cont(0.5) WITHIN GROUP (ORDER BY CAST(value AS FLOAT8)) AS value
    FROM basket_work_55_net_values
    WHERE item IN (SELECT item FROM member)
    GROUP BY item
)
SELECT codes AS rhs, CASE WHEN count(value) = count(*) THEN sum(value) END AS median_value
FROM member
LEFT JOIN typical USING (item)
GROUP BY codes;

ANALYZE basket_work_56_rhs_values;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

CREATE TEMP TABLE basket_work_57_totals AS
-- A row is the itemset of an examined rule, with the known customers of the baskets that hold all its items, and the
-- net value of those items there.
WITH examined AS MATERIALIZED (
    SELECT itemset AS key, ARRAY(SELECT element FROM unnest(items) AS element ORDER BY 1 DESC) AS items
    FROM (
        SELECT itemset, min(items) AS items
        FROM basket_work_53_verdicts
        WHERE verdict NOT IN ('unproven', 'basket size') OR (SELECT sum(count) FROM basket_work_53_verdicts) <= 3000000
        GROUP BY itemset
    ) AS examined
),
entry AS MATERIALIZED (
    SELECT basket, item, value, CASE WHEN known THEN buyer_id END AS customer
    FROM (
        SELECT *
        FROM (
            SELECT basket, item, value FROM basket_work_55_net_values
        ) AS every_entry
        WHERE item IN (SELECT unnest(items) FROM examined)
    ) AS wanted
    JOIN basket_work_25_baskets AS shopper USING (basket)
),
held AS (
    SELECT
        key, e1.basket, e1.customer,
        CASE WHEN coalesce(e1.value, e2.value) IS NOT NULL
            THEN coalesce(e1.value, 0) + coalesce(e2.value, 0)
        END AS value
    FROM (
    SELECT * FROM entry
) AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2
        FROM examined AS sized WHERE cardinality(items) BETWEEN 2 AND 2
    ) AS itemset ON i1 = e1.item
    JOIN (
        SELECT * FROM entry WHERE item IN (SELECT (items)[2] FROM examined AS sized WHERE cardinality(items) BETWEEN 2 AND 2)
    ) AS e2 ON CAST(e2.item AS BIGINT) * 3654435761 + e2.basket = CAST(i2 AS BIGINT) * 3654435761 + e1.basket
    WHERE TRUE
    UNION ALL
    SELECT
        key, e1.basket, e1.customer,
        CASE WHEN coalesce(e1.value, e2.value, e3.value) IS NOT NULL
            THEN coalesce(e1.value, 0) + coalesce(e2.value, 0) + coalesce(e3.value, 0)
        END AS value
    FROM (
    SELECT * FROM entry
) AS e1
    JOIN (
        SELECT key, (items)[1] AS i1, (items)[2] AS i2, (items)[3] AS i3
        FROM examined AS sized WHERE cardinality(items) BETWEEN 3 AND 3
    ) AS itemset ON i1 = e1.item
    JOIN (
        SELECT * FROM entry WHERE item IN (SELECT (items)[2] FROM examined AS sized WHERE cardinality(items) BETWEEN 3 AND 3)
    ) AS e2 ON CAST(e2.item AS BIGINT) * 3654435761 + e2.basket = CAST(i2 AS BIGINT) * 3654435761 + e1.basket
    JOIN (
        SELECT * FROM entry WHERE item IN (SELECT (items)[3] FROM examined AS sized WHERE cardinality(items) BETWEEN 3 AND 3)
    ) AS e3 ON CAST(e3.item AS BIGINT) * 3654435761 + e3.basket = CAST(i3 AS BIGINT) * 3654435761 + e1.basket
    WHERE TRUE
)
SELECT key AS itemset, count(DISTINCT customer) AS customers, sum(value) AS revenue FROM held GROUP BY key;

ANALYZE basket_work_57_totals;

CREATE TEMP TABLE basket_work_58_pairs AS
-- A row is a product from each side of a rule, unless their categories differ. It `is_settled` if their category
-- alone makes them variants.
WITH pair AS (
    SELECT lhs_codes, rhs_codes, lhs_item, unnest(string_to_array(rhs_codes, chr(31))) AS rhs_item
    FROM (SELECT lhs_codes, rhs_codes, unnest(string_to_array(lhs_codes, chr(31))) AS lhs_item FROM basket_work_53_verdicts) AS member
)
SELECT pair.*, FALSE AS share_category, FALSE AS is_settled FROM pair;

ANALYZE basket_work_58_pairs;

-- A row is a product whose label has to tell.
SELECT DISTINCT code, coalesce(label, code) AS label
FROM basket_work_7_items
WHERE kind = 'product'
    AND code IN (SELECT lhs_item FROM basket_work_58_pairs WHERE NOT is_settled UNION SELECT rhs_item FROM basket_work_58_pairs WHERE NOT is_settled);

CREATE TEMP TABLE basket_work_59_marks AS
-- A row is a product and a part of its label that its variants may share; '?' if the label says nothing.
SELECT code, (CAST(mark AS TEXT) COLLATE "C") AS mark
FROM (
    SELECT (CAST(code AS TEXT) COLLATE "C") AS code, unnest(string_to_array(marks, ',')) AS mark
    FROM (VALUES ('A', '?'), ('B', '?'), ('Z', '?'), ('a', '?'), ('b', '?'), ('c', '?'), ('á', '?')) AS named (code, marks)
) AS marked;

ANALYZE basket_work_59_marks;

CREATE TEMP TABLE basket_work_60_rules AS
-- A row is a rule that has two variants of one product on its two sides.
SELECT DISTINCT lhs_codes, rhs_codes FROM basket_work_58_pairs WHERE is_settled
UNION
SELECT lhs_codes, rhs_codes
FROM basket_work_58_pairs AS pair
JOIN basket_work_59_marks AS lhs ON lhs.code = lhs_item
JOIN basket_work_59_marks AS rhs ON rhs.code = rhs_item
WHERE CASE WHEN '?' IN (lhs.mark, rhs.mark) THEN share_category ELSE lhs.mark = rhs.mark END;

ANALYZE basket_work_60_rules;

CREATE TEMP TABLE basket_work_61_figures AS
-- A row is an examined rule with all its figures.
SELECT
    rule.*,
customers, CAST(revenue AS FLOAT8) AS revenue,
    -- Two best-sellers miss each other in many baskets, however weak their link. So it counts in full only from an adjusted lift of 2.
    (lhs_count - count) * median_value
        * CASE WHEN verdict IN ('top', 'mirror') THEN least(1, count / expected_count - 1) ELSE 1 END AS open_revenue,
    CASE WHEN usual_count IS NOT NULL THEN count / greatest(usual_count, CAST('0.5' AS DOUBLE PRECISION)) END AS controlled_lift,
    count - usual_count AS extra_baskets,
    (count - usual_count) * median_value AS extra_revenue,
    (count - usual_count - 1.96 * standard_error) * median_value AS extra_revenue_low,
    (count - usual_count + 1.96 * standard_error) * median_value AS extra_revenue_high,
    CAST(CASE WHEN variant.lhs_codes IS NULL THEN 'complement' ELSE 'variant' END AS TEXT) AS relation
FROM basket_work_53_verdicts AS rule
LEFT JOIN basket_work_60_rules AS variant ON variant.lhs_codes = rule.lhs_codes AND variant.rhs_codes = rule.rhs_codes
LEFT JOIN basket_work_57_totals AS total USING (itemset)
LEFT JOIN basket_work_56_rhs_values AS typical ON typical.rhs = rule.rhs_codes;

ANALYZE basket_work_61_figures;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

DROP TABLE IF EXISTS pg_temp.basket_work_57_totals, pg_temp.basket_work_58_pairs, pg_temp.basket_work_59_marks, pg_temp.basket_work_60_rules;

CREATE TEMP TABLE basket_work_62_ranks AS
-- A row is a rule of the short list with its rank: complements come first, and each new finding before any variation
-- of an earlier one.
WITH rule AS MATERIALIZED (
    -- A finding is best stated by its shortest rule, but the rule that adds most always leads.
    SELECT *, row_number() OVER (ORDER BY is_variant, by_worth > 1, size, by_worth) AS precedence
    FROM (
        SELECT
            lhs_codes, rhs_codes, cardinality(items) AS size, relation = 'variant' AS is_variant,
            (CAST(count AS FLOAT8) / (lhs_count)) * (CAST(count AS FLOAT8) / (rhs_count)) AS squared_cosine,
            row_number() OVER (ORDER BY relation, extra_revenue DESC NULLS LAST, extra_baskets DESC, lhs_codes, rhs_codes) AS by_worth
        FROM basket_work_61_figures
        WHERE verdict = 'top'
    ) AS trusted
),
member AS MATERIALIZED (
    SELECT precedence, squared_cosine, TRUE AS on_left, unnest(string_to_array(lhs_codes, chr(31))) AS item FROM rule
    UNION ALL
    SELECT precedence, squared_cosine, FALSE AS on_left, unnest(string_to_array(rhs_codes, chr(31))) AS item FROM rule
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
topic AS (SELECT DISTINCT precedence, family AS topic FROM member JOIN family USING (item)),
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
JOIN rule USING (precedence);

ANALYZE basket_work_62_ranks;

CREATE TEMP TABLE basket_work_63_stopped AS
-- A row is a product that has stopped selling. Time goes by the shop's baskets, so that days of closure do not count.
WITH dated_basket AS NOT MATERIALIZED (
    SELECT CAST(time AS DATE) AS day, items FROM (
    SELECT basket.rowid AS basket, 0 AS group_id, items, products, customer, time, store
    FROM basket_work_6_baskets AS basket
    JOIN basket_work_8_of_invoices AS visit USING (basket_1)
) AS visit WHERE time IS NOT NULL
),
daily AS MATERIALIZED (
    SELECT day, count(*) AS baskets FROM dated_basket GROUP BY day
),
calendar AS MATERIALIZED (
    SELECT day, (CAST(so_far - baskets AS FLOAT8) / (in_all)) AS share_before, (CAST(in_all - so_far AS FLOAT8) / (in_all)) AS share_after
    FROM (SELECT day, baskets, sum(baskets) OVER (ORDER BY day) AS so_far FROM daily) AS summed
    CROSS JOIN (SELECT sum(baskets) AS in_all FROM daily) AS whole
),
sold AS (
    SELECT id, count(*) AS dated, min(day) AS first_day, max(day) AS last_day
    FROM (SELECT day, unnest(items) AS id FROM dated_basket) AS entry
    GROUP BY id
)
SELECT code AS item
FROM sold
JOIN calendar AS opening ON opening.day = first_day
JOIN calendar AS closing ON closing.day = last_day
JOIN basket_work_7_items AS product USING (id)
CROSS JOIN (SELECT max(day) AS end_day FROM calendar WHERE share_before < CAST('0.999' AS DOUBLE PRECISION)) AS ending
WHERE kind = 'product' AND (end_day - last_day) > 31
    AND closing.share_after >= 0
                AND (dated - 1) * ln(greatest(1 - closing.share_after / (1 - opening.share_before), 1e-12)) < ln(CAST('0.001' AS DOUBLE PRECISION));

ANALYZE basket_work_63_stopped;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

-- The one row has the last time of sale.
SELECT max(time) AS time FROM basket_work_8_of_invoices;

CREATE TEMP TABLE basket_work_64_in_order AS
-- A row is a visit of a known customer. One without a time comes before their others.
WITH dated AS (
    SELECT
        basket.rowid AS basket, basket_1, customer AS customer_key, time
    FROM basket_work_6_baskets AS basket
    JOIN basket_work_8_of_invoices AS visit USING (basket_1)
    WHERE customer IS NOT NULL
),
customer AS (
    SELECT customer_key, CAST(row_number() OVER (ORDER BY customer_key) AS INTEGER) AS customer, count(*) AS visits
    FROM dated
    GROUP BY customer_key
),
ordered AS (
    SELECT *, row_number() OVER (PARTITION BY customer ORDER BY time NULLS FIRST, (CAST(basket_1 AS TEXT) COLLATE "C")) AS visit
    FROM dated
    JOIN customer USING (customer_key)
)
SELECT customer, customer_key, visit, visits, time, CAST(time AS DATE) AS day, items, products
FROM basket_work_6_baskets AS listed
JOIN ordered ON ordered.basket = listed.rowid;

ANALYZE basket_work_64_in_order;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

CREATE TEMP TABLE basket_work_65_waits AS
-- A row is a customer of an item, watched for `days`: until they came back for it, or the data ended. NULL if undated.
WITH purchase AS MATERIALIZED (
    SELECT customer, CAST((CAST(TIMESTAMP '2024-07-06 07:00:00' AS DATE) - CAST(day AS DATE)) AS INTEGER) AS age, unnest(items) AS id
    FROM basket_work_64_in_order
    WHERE customer % 1 = 0
),
buyer AS MATERIALIZED (
    SELECT customer, id, max(age) AS first_age, min(age) AS last_age FROM purchase GROUP BY customer, id
)
SELECT id, first_age AS days, 0 AS returned FROM buyer WHERE first_age IS NULL OR last_age = first_age
UNION ALL
SELECT id, first_age - max(age), 1
FROM purchase
JOIN (SELECT customer, id, first_age FROM buyer WHERE last_age < first_age) AS repeater USING (customer, id)
WHERE age < first_age
GROUP BY customer, id, first_age;

ANALYZE basket_work_65_waits;

CREATE TEMP TABLE basket_work_66_per_item AS
-- A row is an item with its customers. The dated ones have a purchase with a date, and the repeat ones two.
SELECT
    id, count(*) AS customers, count(days) AS dated_customers, CAST(sum(returned) AS BIGINT) AS repeat_customers,
    (SELECT CAST(max(customer) AS BIGINT) FROM basket_work_64_in_order) AS all_customers
FROM basket_work_65_waits
GROUP BY id;

ANALYZE basket_work_66_per_item;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

CREATE TEMP TABLE basket_work_67_repurchases AS
-- A row is a product, with the Kaplan-Meier estimate of the wait from a customer's first purchase to their second.
WITH named AS NOT MATERIALIZED (
    SELECT id, code FROM basket_work_7_items WHERE kind = 'product'
),
product AS NOT MATERIALIZED (
    SELECT id, dated_customers AS customers, repeat_customers FROM basket_work_66_per_item WHERE dated_customers > 0
),
leaving AS (
    SELECT id, days, CAST(sum(returned) AS BIGINT) AS returned, count(*) AS customers
    FROM basket_work_65_waits AS watched
    JOIN (SELECT id FROM product WHERE repeat_customers > 0) AS repeated USING (id)
    WHERE days IS NOT NULL
    GROUP BY id, days
),
step AS (
    SELECT id, days, at_risk, ln(greatest(1 - (CAST(returned AS FLOAT8) / (at_risk)), 1e-30)) AS log_staying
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
    (round(CAST(coalesce(repeat_rate, 0) AS FLOAT8) * 1e9) / 1e9) AS repeat_rate, CAST(days_between AS FLOAT8) AS days_between
FROM product
JOIN named USING (id)
LEFT JOIN estimate USING (id);

ANALYZE basket_work_67_repurchases;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

DROP TABLE IF EXISTS pg_temp.basket_work_65_waits;

CREATE TEMP TABLE basket_work_68_scores AS
-- A row is a product, with its customers and the money in its baskets.
WITH product AS (SELECT id AS item, code FROM basket_work_7_items WHERE kind = 'product'),
entry AS NOT MATERIALIZED (
    SELECT basket, item, value FROM basket_work_55_net_values
),
basket AS MATERIALIZED (SELECT basket, count(*) AS size, coalesce(sum(value), 0) AS total FROM entry GROUP BY basket),
-- What is left of the average basket of each size without one average item.
usual AS (
    SELECT size, CASE WHEN abs((CAST(sum(total) * (size - 1) AS FLOAT8) / (count(*) * size))) < 1e12 THEN CAST((CAST(sum(total) * (size - 1) AS FLOAT8) / (count(*) * size)) AS NUMERIC(19, 6)) END AS usual_rest FROM basket GROUP BY size
),
worth AS (
    SELECT
        item,
        CAST(sum(value) AS FLOAT8) AS revenue,
        (CAST(sum(total) - coalesce(sum(value), 0) AS FLOAT8) / (count(*))) AS rest_value,
        (CAST(sum(usual_rest) AS FLOAT8) / (count(*))) AS usual_rest_value
    FROM entry
    JOIN (SELECT basket, total, usual_rest FROM basket JOIN usual USING (size)) AS compared USING (basket)
    GROUP BY item
)
SELECT
    coalesce(customers, 0) AS customers, (SELECT max(all_customers) FROM basket_work_66_per_item) AS all_customers,
    revenue, rest_value, usual_rest_value,
    code AS item
FROM product
LEFT JOIN (SELECT id AS item, customers FROM basket_work_66_per_item) AS reach USING (item)
LEFT JOIN worth USING (item);

ANALYZE basket_work_68_scores;

CREATE TEMP TABLE basket_work_69_judged_pairs AS
-- A row is a rule between two products, with whether it passed its tests.
SELECT
    lhs.code AS lhs, rhs.code AS rhs, rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count,
lhs_codes IS NOT NULL AS trusted
FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_23_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_24_rules
) AS rule
JOIN basket_work_7_items AS lhs ON lhs.id = rule.lhs
JOIN basket_work_7_items AS rhs ON rhs.id = rule.rhs
LEFT JOIN (
    SELECT lhs_codes, rhs_codes FROM basket_work_53_verdicts WHERE verdict IN ('top', 'mirror')
) AS passed ON lhs_codes = lhs.code AND rhs_codes = rhs.code
WHERE size = 2 AND lhs.kind = 'product' AND rhs.kind = 'product';

ANALYZE basket_work_69_judged_pairs;

CREATE TEMP TABLE basket_work_70_own AS
-- A row is a product and another that is shown to go with it, in the columns by which variants are found.
WITH pair AS (
    SELECT '' AS lhs, '' AS rhs, 1 AS count, 1 AS lhs_count, 1 AS rhs_count WHERE FALSE
    UNION
    SELECT lhs, rhs, count, lhs_count, rhs_count FROM basket_work_69_judged_pairs WHERE trusted
    UNION
    SELECT rhs, lhs, count, rhs_count, lhs_count
    FROM basket_work_69_judged_pairs AS rule
    WHERE trusted AND NOT EXISTS (SELECT 1 FROM basket_work_69_judged_pairs AS reversed WHERE reversed.lhs = rule.rhs AND reversed.rhs = rule.lhs)
)
SELECT
    lhs AS lhs_codes, rhs AS rhs_codes, ARRAY[one.id, other.id] AS items, pair.count,
    CAST(pair.count AS FLOAT8) * 900 / lhs_count / rhs_count AS lift,
    power(CAST(pair.count AS FLOAT8) / lhs_count, 2) * pair.count / rhs_count AS strength
FROM pair
JOIN basket_work_7_items AS one ON one.code = lhs
JOIN basket_work_7_items AS other ON other.code = rhs
WHERE rhs NOT IN (SELECT item FROM basket_work_63_stopped);

ANALYZE basket_work_70_own;

CREATE TEMP TABLE basket_work_71_pairs AS
-- A row is a product from each side of a rule, unless their categories differ. It `is_settled` if their category
-- alone makes them variants.
WITH pair AS (
    SELECT lhs_codes, rhs_codes, lhs_item, unnest(string_to_array(rhs_codes, chr(31))) AS rhs_item
    FROM (SELECT lhs_codes, rhs_codes, unnest(string_to_array(lhs_codes, chr(31))) AS lhs_item FROM basket_work_70_own) AS member
)
SELECT pair.*, FALSE AS share_category, FALSE AS is_settled FROM pair;

ANALYZE basket_work_71_pairs;

-- A row is a product whose label has to tell.
SELECT DISTINCT code, coalesce(label, code) AS label
FROM basket_work_7_items
WHERE kind = 'product'
    AND code IN (SELECT lhs_item FROM basket_work_71_pairs WHERE NOT is_settled UNION SELECT rhs_item FROM basket_work_71_pairs WHERE NOT is_settled);

CREATE TEMP TABLE basket_work_72_marks AS
-- A row is a product and a part of its label that its variants may share; '?' if the label says nothing.
SELECT code, (CAST(mark AS TEXT) COLLATE "C") AS mark
FROM (
    SELECT (CAST(code AS TEXT) COLLATE "C") AS code, unnest(string_to_array(marks, ',')) AS mark
    FROM (VALUES ('A', '?'), ('B', '?'), ('Z', '?'), ('a', '?'), ('b', '?')) AS named (code, marks)
) AS marked;

ANALYZE basket_work_72_marks;

CREATE TEMP TABLE basket_work_73_rules AS
-- A row is a rule that has two variants of one product on its two sides.
SELECT DISTINCT lhs_codes, rhs_codes FROM basket_work_71_pairs WHERE is_settled
UNION
SELECT lhs_codes, rhs_codes
FROM basket_work_71_pairs AS pair
JOIN basket_work_72_marks AS lhs ON lhs.code = lhs_item
JOIN basket_work_72_marks AS rhs ON rhs.code = rhs_item
WHERE CASE WHEN '?' IN (lhs.mark, rhs.mark) THEN share_category ELSE lhs.mark = rhs.mark END;

ANALYZE basket_work_73_rules;

CREATE TEMP TABLE basket_work_74_stored AS
-- A row is an item on a product's page. A product without a complement of its own takes those of its category.
WITH own AS MATERIALIZED (
    SELECT
        pair.lhs_codes AS item, pair.rhs_codes AS related, count, lift, strength,
        CAST(CASE WHEN variant.lhs_codes IS NULL THEN 'complement' ELSE 'variant' END AS TEXT) AS relation
    FROM basket_work_70_own AS pair
    LEFT JOIN basket_work_73_rules AS variant ON variant.lhs_codes = pair.lhs_codes AND variant.rhs_codes = pair.rhs_codes
),
listed AS (
    SELECT item, related, count, lift, relation, CAST('product' AS TEXT) AS source, 0 AS place, strength FROM own
)
SELECT item, row_number() OVER (PARTITION BY item ORDER BY place, strength DESC, related) AS rank, related, count, lift, source, relation
FROM listed;

ANALYZE basket_work_74_stored;

DROP TABLE IF EXISTS pg_temp.basket_work_70_own, pg_temp.basket_work_71_pairs, pg_temp.basket_work_72_marks, pg_temp.basket_work_73_rules;

CREATE TEMP TABLE basket_work_75_trial_items AS
-- A row is a product in the last basket of one of the latest customers to come back. A third of each are hidden.
WITH trial AS (
    SELECT customer, customer_key, items, products
    FROM basket_work_64_in_order
    WHERE visit = visits AND visits > 1 AND products > 1
    ORDER BY time DESC NULLS LAST, customer
    LIMIT 400
)
SELECT
    customer AS cart, customer_key, code AS item,
    3 * row_number() OVER (PARTITION BY customer ORDER BY md5(concat(customer_key, chr(31), code))) <= products + 1 AS hidden
FROM (SELECT customer, customer_key, products, unnest(items) AS id FROM trial) AS entry
JOIN basket_work_7_items AS mined USING (id)
WHERE kind = 'product';

ANALYZE basket_work_75_trial_items;

CREATE TEMP TABLE basket_work_76_earlier_visits AS
-- A row is a visit of those customers before their last.
SELECT customer, customer_key, visit, visits - 1 AS visits, time, day, items, products
FROM basket_work_64_in_order
WHERE visit < visits AND customer IN (SELECT cart FROM basket_work_75_trial_items);

ANALYZE basket_work_76_earlier_visits;

CREATE TEMP TABLE basket_work_77_habits AS
-- A row is an item that a customer has bought. `share` is the part of their visits with it, recent ones weighing
-- more; `place` is 1 for their most usual item.
WITH run_item AS (
    SELECT *, NOT (excluded OR stopped) AS offered
    FROM (
-- A row is an item of the run.
SELECT
    item, kind, label, count, FALSE AS excluded,
item IN (SELECT item FROM basket_work_63_stopped) AS stopped
FROM (
-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, 900 AS baskets
FROM basket_work_7_items
) AS item
    ) AS item
),
known AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY count DESC, (CAST(item AS TEXT) COLLATE "C") ASC) AS id,
        (CAST(item AS TEXT) COLLATE "C") AS code, item, coalesce(label, item) AS label, count, excluded,
        offered AND kind = 'product' AS offered
    FROM run_item
),
trip AS MATERIALIZED (
    SELECT customer, items, day, visits - visit < 10 AS is_recent, CAST(floor(1e6 * 1 * power(CAST(0.5 AS FLOAT8), least((CAST(visits - visit AS FLOAT8) / (15)), 40)) + 0.5) AS BIGINT) AS weight
    FROM basket_work_76_earlier_visits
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
    customer, CAST(id AS INTEGER) AS id, (CAST(weight AS FLOAT8) / (total)) AS share, last_day,
    CAST(row_number() OVER (PARTITION BY customer ORDER BY offered DESC, weight DESC, id) AS INTEGER) AS place,
    CAST("purchases" AS INTEGER) AS "purchases",
    CAST("recent_purchases" AS INTEGER) AS "recent_purchases",
    CAST("recent_visits" AS INTEGER) AS "recent_visits"
FROM bought
JOIN (
    SELECT mined.id AS mined_id, known.id, offered
    FROM basket_work_7_items AS mined
    JOIN known USING (code)
    WHERE kind = 'product'
) AS renumbered USING (mined_id)
JOIN shopper USING (customer);

ANALYZE basket_work_77_habits;

SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off;

-- The one row has, for each weight, the discounted gain of the hidden items. Each cart counts once.
WITH run_item AS (
    SELECT *, NOT (excluded OR stopped) AS offered
    FROM (
-- A row is an item of the run.
SELECT
    item, kind, label, count, FALSE AS excluded,
item IN (SELECT item FROM basket_work_63_stopped) AS stopped
FROM (
-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, 900 AS baskets
FROM basket_work_7_items
) AS item
    ) AS item
),
given AS (
    SELECT cart, item FROM (SELECT cart, item FROM basket_work_75_trial_items WHERE NOT hidden) AS line WHERE cart % 1 = 0
),
known AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY count DESC, (CAST(item AS TEXT) COLLATE "C") ASC) AS id,
        (CAST(item AS TEXT) COLLATE "C") AS code, item, coalesce(label, item) AS label, count, excluded,
        offered AND kind = 'product' AS offered
    FROM run_item
),
held AS MATERIALIZED (
    SELECT DISTINCT given.cart, known.id
    FROM given
    LEFT JOIN known ON known.code = given.item AND NOT known.excluded
),
owner AS MATERIALIZED (
    SELECT cart, customer, size, visits
    FROM (SELECT cart, count(*) AS size FROM held GROUP BY cart) AS sized
    JOIN (SELECT DISTINCT cart, customer_key FROM basket_work_75_trial_items) AS named USING (cart)
    JOIN (SELECT customer, customer_key, visits FROM basket_work_76_earlier_visits WHERE visit = 1) AS shopper USING (customer_key)
),
run_rule AS (
-- A row is a rule with one item on its left.
SELECT *
FROM (
-- A row is a rule that the run recommends by.
SELECT '' AS lhs, '' AS rhs, 1 AS count, 1 AS lhs_count, 1 AS rhs_count, 1 AS baskets, CAST(NULL AS FLOAT8) AS strength, FALSE AS proven
WHERE FALSE
UNION ALL
SELECT lhs, rhs, count, lhs_count, rhs_count, baskets, CAST(NULL AS FLOAT8), FALSE
FROM (
-- A row is a rule with the names and counts of its sides.
SELECT
    900 AS baskets,
    lhs.codes AS lhs, rhs.codes AS rhs,
    rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count
FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_23_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_24_rules
) AS rule
JOIN (
    SELECT id, codes, labels, count FROM basket_work_13_level_1 UNION ALL
    SELECT id, codes, labels, count FROM basket_work_16_level_2

) AS lhs ON lhs.id = rule.lhs
JOIN (
    SELECT id, codes, labels, count FROM basket_work_13_level_1

) AS rhs ON rhs.id = rule.rhs
) AS rule
) AS rule
WHERE strpos(lhs, chr(31)) = 0 AND count >= 6
),
-- A wider right side adds nothing: each of its items has a rule of its own. A partner replaces the same plain rule.
placed AS (
    SELECT
        lhs, rhs, rule.count, lhs_count, rhs_count, baskets, proven, target,
        dense_rank() OVER (ORDER BY (CAST(lhs AS TEXT) COLLATE "C") ASC) AS side,
        strength IS NOT NULL AS is_partner,
        coalesce(strength, power(CAST(rule.count AS FLOAT8) / lhs_count, 2) * rule.count / rhs_count) AS strength
    FROM run_rule AS rule
    -- Unless a CTE's key is visibly unique, PostgreSQL expects each row to meet a 200th of it, and plans for billions.
    JOIN (SELECT code, min(id) AS target FROM known WHERE offered GROUP BY code) AS offer ON offer.code = rule.rhs
    LEFT JOIN (
        SELECT DISTINCT (CAST(lhs AS TEXT) COLLATE "C") AS product, (CAST(rhs AS TEXT) COLLATE "C") AS partner FROM run_rule WHERE strength IS NOT NULL
    ) AS twin ON product = lhs AND partner = rhs
    WHERE strength IS NOT NULL OR partner IS NULL
),
-- Scores are whole numbers, so that their sum does not depend on the order of adding.
weighed AS (
    SELECT *, strpos(lhs, chr(31)) = 0 AS single,
        CAST(floor(1e15 * strength / rank() OVER (PARTITION BY side ORDER BY is_partner DESC, strength DESC)) AS BIGINT) AS rule_score
    FROM placed
),
numbered AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY rule_score DESC, single DESC, side ASC, target ASC) AS number FROM weighed
),
scored_rule AS MATERIALIZED (
    SELECT * FROM numbered
),
side_item AS MATERIALIZED (
    SELECT side, known.id, known.code, known.label
    FROM (SELECT side, unnest(string_to_array(lhs, chr(31))) AS item FROM (SELECT DISTINCT side, lhs FROM scored_rule) AS side) AS part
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
-- Each item of the cart adds its rule's score. Longer rules repeat each other, so only the best of them counts.
rule_totals AS (
    SELECT
        cart, target AS id, min(CASE WHEN proven THEN number END) AS best_rule,
        CAST(sum(CASE WHEN single THEN rule_score ELSE 0 END) + max(CASE WHEN single THEN 0 ELSE rule_score END) AS FLOAT8) AS rule_total
    FROM matched
    JOIN scored_rule USING (side)
    GROUP BY cart, target
),
candidate AS (
    SELECT cart, id, best_rule, power(rule_total / 1e15, (CAST(1 AS FLOAT8) / (3))) AS by_rules, coalesce(share, 0) AS share
    FROM rule_totals
    LEFT JOIN owner USING (cart)
    LEFT JOIN basket_work_77_habits AS habit USING (customer, id)
    UNION ALL
    SELECT cart, id, NULL, 0, share
    FROM basket_work_77_habits AS habit
    JOIN owner USING (customer)
    WHERE place <= size + 10 AND id IN (SELECT id FROM known WHERE offered)
        AND NOT EXISTS (SELECT 1 FROM rule_totals WHERE rule_totals.cart = owner.cart AND rule_totals.id = habit.id)
),
competing AS MATERIALIZED (
    SELECT * FROM candidate WHERE NOT EXISTS (SELECT 1 FROM held WHERE held.cart = candidate.cart AND held.id = candidate.id)
),
wanted AS (
    SELECT cart, id, count(*) OVER (PARTITION BY cart) AS hidden_items
    FROM basket_work_75_trial_items AS trial
    JOIN known ON known.code = trial.item
    WHERE hidden
),
placed_hidden AS (
    SELECT
        hidden_items,
        count(*) FILTER (WHERE rival.by_rules + CAST('0.03125' AS DOUBLE PRECISION) * rival.share >= own.by_rules + CAST('0.03125' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_1,
        count(*) FILTER (WHERE rival.by_rules + CAST('0.0625' AS DOUBLE PRECISION) * rival.share >= own.by_rules + CAST('0.0625' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_2,
        count(*) FILTER (WHERE rival.by_rules + CAST('0.125' AS DOUBLE PRECISION) * rival.share >= own.by_rules + CAST('0.125' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_3,
        count(*) FILTER (WHERE rival.by_rules + CAST('0.25' AS DOUBLE PRECISION) * rival.share >= own.by_rules + CAST('0.25' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_4,
        count(*) FILTER (WHERE rival.by_rules + CAST('0.5' AS DOUBLE PRECISION) * rival.share >= own.by_rules + CAST('0.5' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_5,
        count(*) FILTER (WHERE rival.by_rules + CAST('1.0' AS DOUBLE PRECISION) * rival.share >= own.by_rules + CAST('1.0' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_6,
        count(*) FILTER (WHERE rival.by_rules + CAST('2.0' AS DOUBLE PRECISION) * rival.share >= own.by_rules + CAST('2.0' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_7,
        count(*) FILTER (WHERE rival.by_rules + CAST('4.0' AS DOUBLE PRECISION) * rival.share >= own.by_rules + CAST('4.0' AS DOUBLE PRECISION) * own.share - 1e-12) AS rank_8
    FROM competing AS rival
    JOIN (SELECT * FROM competing JOIN wanted USING (cart, id)) AS own USING (cart)
    GROUP BY cart, own.id, hidden_items
)
SELECT
    coalesce(sum(CASE WHEN rank_1 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_1 AS FLOAT8)) / hidden_items) END), 0) AS gain_1,
    coalesce(sum(CASE WHEN rank_2 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_2 AS FLOAT8)) / hidden_items) END), 0) AS gain_2,
    coalesce(sum(CASE WHEN rank_3 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_3 AS FLOAT8)) / hidden_items) END), 0) AS gain_3,
    coalesce(sum(CASE WHEN rank_4 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_4 AS FLOAT8)) / hidden_items) END), 0) AS gain_4,
    coalesce(sum(CASE WHEN rank_5 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_5 AS FLOAT8)) / hidden_items) END), 0) AS gain_5,
    coalesce(sum(CASE WHEN rank_6 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_6 AS FLOAT8)) / hidden_items) END), 0) AS gain_6,
    coalesce(sum(CASE WHEN rank_7 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_7 AS FLOAT8)) / hidden_items) END), 0) AS gain_7,
    coalesce(sum(CASE WHEN rank_8 <= 10 THEN floor(1e6 / ln(CAST(1 + rank_8 AS FLOAT8)) / hidden_items) END), 0) AS gain_8
FROM placed_hidden;

RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort;

DROP TABLE IF EXISTS pg_temp.basket_work_75_trial_items, pg_temp.basket_work_76_earlier_visits, pg_temp.basket_work_77_habits;

BEGIN ISOLATION LEVEL REPEATABLE READ;

-- A row is an item as it is stored.
SELECT code AS item, kind, label, count, 900 AS baskets
FROM basket_work_7_items;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

-- A row is a frequent itemset as it is stored.
SELECT 'sales' AS name, 900 AS baskets, *
FROM (
    SELECT codes AS items, labels, 1 AS size, count FROM basket_work_13_level_1 UNION ALL
    SELECT codes AS items, labels, 2 AS size, count FROM basket_work_16_level_2 UNION ALL
    SELECT codes AS items, labels, 3 AS size, count FROM basket_work_21_level
) AS itemset;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

-- A row is a rule as it is stored.
SELECT 'sales' AS name, *
FROM (
-- A row is a rule with the names and counts of its sides.
SELECT
    900 AS baskets,
    lhs.codes AS lhs, rhs.codes AS rhs,
    rule.count, lhs.count AS lhs_count, rhs.count AS rhs_count
FROM (
    SELECT itemset, 2 AS size, lhs, rhs, count FROM basket_work_23_rules UNION ALL
    SELECT itemset, 3 AS size, lhs, rhs, count FROM basket_work_24_rules
) AS rule
JOIN (
    SELECT id, codes, labels, count FROM basket_work_13_level_1 UNION ALL
    SELECT id, codes, labels, count FROM basket_work_16_level_2

) AS lhs ON lhs.id = rule.lhs
JOIN (
    SELECT id, codes, labels, count FROM basket_work_13_level_1

) AS rhs ON rhs.id = rule.rhs

) AS rule;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

SELECT * FROM basket_work_56_rhs_values;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

-- A row is a rule with a verdict, as it is stored.
SELECT
    'sales' AS name, 900 AS baskets, lhs_codes AS lhs, rhs_codes AS rhs, lhs_labels, rhs_labels,
    count, lhs_count, rhs_count, verdict,
    rank, customers, relation, evidence, expected_count, size_p_value, improvement, revenue, open_revenue, controlled_lift, extra_baskets, extra_revenue, extra_revenue_low, extra_revenue_high, promoted_share
FROM basket_work_61_figures AS rule
LEFT JOIN basket_work_62_ranks AS ranked USING (lhs_codes, rhs_codes);

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

SELECT * FROM basket_work_67_repurchases;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

SELECT * FROM basket_work_68_scores;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

SELECT * FROM basket_work_63_stopped;

COMMIT;

BEGIN ISOLATION LEVEL REPEATABLE READ;

SELECT * FROM basket_work_74_stored;

COMMIT;
