"""Alembic revisions of the results schema."""
