{# One table of the cache, to select from. #}
read_parquet({{ file }}, hive_partitioning = false)
