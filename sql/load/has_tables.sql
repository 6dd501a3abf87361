-- The one row says whether the database has any table or view.
SELECT count(*) > 0 FROM information_schema.tables WHERE table_catalog = current_database()
