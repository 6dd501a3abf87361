{# A row is a row of a Parquet file. #}
(
    SELECT {% for n in range(width) %}#{{ n + 1 }} AS c{{ n }}{% if not loop.last %}, {% endif %}{% endfor %}

    FROM read_parquet({{ path }}, hive_partitioning = false)
)
