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
