{# A row is a record of a delimited file, as text. Nothing is sniffed, and a row of another width is an error. #}
read_csv(
    {{ path }}, auto_detect = false, header = true, strict_mode = true, hive_partitioning = false,
    compression = 'none', delim = {{ delimiter }}, quote = {{ quote }}, escape = {{ quote }}, max_line_size = {{ longest_line }},
    columns = { {% for n in range(width) %}c{{ n }}: 'VARCHAR'{% if not loop.last %}, {% endif %}{% endfor %} }
)
