{# The start and the end of a session, and the check of users' SQL. #}

{% macro settings() %}
-- For this session alone. No work table has an index, and compiling a statement takes longer than running it.
SET standard_conforming_strings = on;
SET client_encoding = 'UTF8';
SET DateStyle = ISO;
SET extra_float_digits = 1;
SET array_nulls = on;
SET transform_null_equals = off;
SET default_statistics_target = 10;
SET enable_nestloop = off;
SET jit = off
{% endmacro %}

{% macro reset() %}
-- Frees all that the session holds. It ends inside a transaction, so that a pooler closes it rather than lends it out.
ROLLBACK;
BEGIN;
RESET ALL;
DISCARD TEMP;
SELECT pg_advisory_unlock_all();
COMMIT;
BEGIN
{% endmacro %}

{# The body of a DO block. `query` is text. Only a lone query that writes nothing can be a cursor's, and nothing is fetched. #}
{% macro check_query(query) %}
DECLARE
    checked refcursor;
BEGIN
    OPEN checked FOR EXECUTE 'EXPLAIN DECLARE checked CURSOR FOR ' || {{ query }};
END
{% endmacro %}
