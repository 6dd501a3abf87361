-- A row is a record of a file that is read row by row, as text.
CREATE OR REPLACE TEMP TABLE {{ table }} ({% for n in range(width) %}c{{ n }} TEXT{% if not loop.last %}, {% endif %}{% endfor %})
