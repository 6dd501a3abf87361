{% from "mining/_itemsets.sql" import items %}

{% macro database_file() %}
-- The one row has the file of the current database; NULL if it is in memory.
SELECT path FROM duckdb_databases() WHERE database_name = current_database()
{% endmacro %}

{% macro read(file) %}read_parquet({{ file }}, hive_partitioning = false){% endmacro %}

{% macro write(rows, file) %}
-- Writes one table of the cache.
COPY (
{{ rows }}
) TO {{ file }} (FORMAT parquet, COMPRESSION lz4)
{% endmacro %}

{% macro baskets(lines, baskets, marks) %}
-- A row is a basket as the cache keeps it: by its mark, without its key. Returns and blank items may leave it no items.
SELECT mark, items, products, lines
FROM {{ baskets.table }} AS basket
RIGHT JOIN {{ marks }} AS today USING ({{ lines.basket_key | join }})
{% endmacro %}

{% macro codes(baskets) %}
-- A row is an item code as the cache keeps it.
SELECT id, code.code, code.kind, coalesce(count, 0) AS count, coalesce(partners, 0) AS partners
FROM {{ baskets.codes.table }} AS code
LEFT JOIN {{ baskets.items }} USING (id)
WHERE id IS NOT NULL
{% endmacro %}

{% macro subsets(frequent) %}
-- A row is an itemset that judging may ask for by basket size: one that is part of a larger one.
{% for size in range(1, frequent.longest) %}
SELECT id AS key, [{{ items(1, size) }}] AS items
FROM {{ frequent.table(size) }}
WHERE id IN (SELECT unnest([{% for p in range(1, size + 2) %}s{{ p }}{% if not loop.last %}, {% endif %}{% endfor %}]) FROM {{ frequent.table(size + 1) }})
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
{% endmacro %}
