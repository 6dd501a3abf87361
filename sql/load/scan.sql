{# Reading the records of files. #}

{% macro parquet(path, width, constants) %}
{# A row is a row of a Parquet file, followed by the values that its folders name. #}
(
    SELECT
        {% for n in range(width) %}#{{ n + 1 }} AS c{{ n }}, {% endfor %}

        {% for value in constants %}CAST({{ value }} AS TEXT) AS c{{ width + loop.index0 }}, {% endfor %}

    FROM read_parquet({{ path }}, hive_partitioning = false)
)
{% endmacro %}

{% macro text(path, width, delimiter, quote, longest_line) %}
{#
A row is a record of a delimited file, as text. Nothing is sniffed, and a row of another width is an error.

A buffer of less than a row group lets DuckDB fill its row groups. With the default it often leaves every other one
nearly empty, and writes the whole table again to merge them.
#}
read_csv(
    {{ path }}, auto_detect = false, header = true, strict_mode = true, hive_partitioning = false,
    compression = 'none', delim = {{ delimiter }}, quote = {{ quote }}, escape = {{ quote }},
    max_line_size = {{ longest_line }}, buffer_size = 4194304,
    columns = { {% for n in range(width) %}c{{ n }}: 'VARCHAR'{% if not loop.last %}, {% endif %}{% endfor %} }
)
{% endmacro %}

{% macro probe(relation) %}
-- The one row is of no interest: the statement fails if any cell cannot be read.
SELECT max(hash(COLUMNS(*))) FROM {{ relation }}
{% endmacro %}

{% macro count_kinds(kinds) %}
-- A row is a kind of record, and how many the files have.
SELECT kind, count(*) AS rows FROM {{ kinds }} GROUP BY kind
{% endmacro %}

{% macro data_rows(kinds) %}
{# A row is a record that holds data. #}
(SELECT * FROM {{ kinds }} WHERE kind IN ('data', 'doubtful'))
{% endmacro %}
