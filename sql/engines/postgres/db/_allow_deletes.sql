{# A table in a publication refuses deletes unless it has a key or a replica identity. A DO block takes no arguments. #}
SELECT set_config('basket.replaced_table', {{ name }}, TRUE);
DO $$
DECLARE
    replaced regclass := current_setting('basket.replaced_table');
BEGIN
    IF pg_get_replica_identity_index(replaced) IS NULL AND EXISTS (
        SELECT FROM pg_class
        JOIN pg_publication_tables ON tablename = relname AND schemaname = (SELECT nspname FROM pg_namespace WHERE oid = relnamespace)
        WHERE pg_class.oid = replaced AND relreplident = 'd'
    ) THEN
        EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', replaced);
    END IF;
END $$;
