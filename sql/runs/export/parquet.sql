-- A row is a row of the file, with its types as they are.
COPY (
{{ rows }}
) TO {{ file }} (FORMAT parquet, USE_TMP_FILE FALSE)
