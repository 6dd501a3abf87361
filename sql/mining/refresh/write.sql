-- Writes one table of the cache.
COPY (
{{ rows }}
) TO {{ file }} (FORMAT parquet, COMPRESSION lz4)
