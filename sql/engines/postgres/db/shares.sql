{# Running the shares of a query in parallel; basket/db/postgres/shares.py says how. #}

{% macro resources() %}
-- The one row says how many workers a query may have, and where this role can make tables for them to read.
SELECT
    CAST(current_setting('max_parallel_workers_per_gather') AS INTEGER) AS workers,
    pg_backend_pid() AS process,
    has_database_privilege(current_database(), 'CREATE') AS may_create_schema,
    (
        SELECT min(CAST(nspname AS TEXT))
        FROM pg_namespace
        JOIN pg_class ON relnamespace = pg_namespace.oid AND relname = 'basket_version'
        WHERE has_schema_privilege(pg_namespace.oid, 'CREATE') AND has_schema_privilege(pg_namespace.oid, 'USAGE')
    ) AS results_schema
{% endmacro %}

{% macro prepare(new_schema, copies) %}
-- Copies of work tables, for workers. A share that scanned them in parallel could not itself run in a worker.
{% if new_schema %}
CREATE SCHEMA {{ new_schema }};
{% endif %}
{% for table, copy in copies.items() %}
CREATE UNLOGGED TABLE {{ copy }} WITH (parallel_workers = 0) AS SELECT * FROM {{ table }};
ANALYZE {{ copy }};
{% endfor %}
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0
{% endmacro %}

{% macro shares(queries, copies) %}
WITH
{% for table, copy in copies.items() %}
    {{ table }} AS NOT MATERIALIZED (SELECT * FROM {{ copy }}){% if not loop.last %},{% endif +%}
{% endfor %}
{% for share in queries %}
(
{{ share }}
){% if not loop.last %} UNION ALL{% endif +%}
{% endfor %}
{% endmacro %}

{% macro clear(new_schema, copies) %}
-- The copies go before their transaction ends.
DROP TABLE {{ copies.values() | join }};
{% if new_schema %}
DROP SCHEMA {{ new_schema }};
{% endif %}
RESET parallel_setup_cost;
RESET parallel_tuple_cost
{% endmacro %}
