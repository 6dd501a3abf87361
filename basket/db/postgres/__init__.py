"""PostgreSQL, in place."""
