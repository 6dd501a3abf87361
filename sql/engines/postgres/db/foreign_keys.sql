{% macro names(table, numbers) -%}
ARRAY(
        SELECT CAST(attname AS TEXT)
        FROM unnest({{ numbers | sql }}) WITH ORDINALITY AS listed (attnum, position)
        JOIN pg_attribute USING (attnum)
        WHERE attrelid = {{ table | sql }}
        ORDER BY position
    )
{%- endmacro %}
-- A row is a foreign key of one table. Those that point at a partition repeat the one to its parent.
SELECT
    {{ names("conrelid", "conkey") }} AS columns,
    current_database() AS catalog, nspname AS schema, relname AS name,
    {{ names("confrelid", "confkey") }} AS referred
FROM pg_constraint
JOIN pg_class ON pg_class.oid = confrelid
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE contype = 'f' AND conrelid = to_regclass(format('%I.%I', {{ table.parts[1:] | join }})) AND (conparentid = 0 OR NOT relispartition)
ORDER BY conname
