-- A row is a line of the file. Lists are JSON arrays.
-- Text that a spreadsheet would run as a formula gets an apostrophe in front. So does text that looks as if it had
-- got one, so that a reader can undo this exactly.
COPY (
    SELECT
{% for column in columns %}
{% if column.family == "text" or column.type == "JSON" %}
        regexp_replace(CAST({{ column.name | id }} AS TEXT), '^(''*[-=+@\t\r])', '''\1')
{% elif column.type.endswith("]") or column.type.startswith(("STRUCT", "MAP")) %}
        to_json({{ column.name | id }})
{% else %}
        {{ column.name | id }}
{% endif %}
            AS {{ (("'" if column.name[0] in "-=+@\t\r" else "") + column.name) | id }}{% if not loop.last %},{% endif +%}
{% endfor %}
    FROM (
{{ rows }}
    ) AS exported
) TO {{ file }} (FORMAT csv, HEADER, COMPRESSION none, USE_TMP_FILE FALSE)
