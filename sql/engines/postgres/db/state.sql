-- The one row says why mining cannot run in this server, if it cannot.
SELECT
    CASE
        WHEN CAST(current_setting('server_version_num') AS INTEGER) < 140000 THEN 'the server is older than version 14'
        WHEN current_setting('server_encoding') <> 'UTF8' THEN 'the database is not in UTF-8'
        WHEN NOT EXISTS (SELECT 1 FROM pg_collation WHERE collname = 'und-x-icu') THEN 'the server lacks ICU'
    END AS unfit,
    CASE
        WHEN pg_is_in_recovery() THEN 'the server is a read-only replica'
        WHEN current_setting('transaction_read_only') = 'on' THEN 'the session is read-only'
        WHEN NOT has_database_privilege(current_database(), 'TEMP') THEN 'the role may not create temporary tables'
    END AS no_temp
