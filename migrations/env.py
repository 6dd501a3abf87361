"""Runs the revisions on the connection, and in the transaction, that basket hands over."""

from alembic import context
from alembic.ddl.impl import DefaultImpl
from sqlalchemy import quoted_name


class DuckDBImpl(DefaultImpl):
    __dialect__ = "duckdb"
    transactional_ddl = True


given = context.config.attributes
context.configure(
    connection=given["connection"],
    version_table=given["version_table"],
    version_table_schema=given["schema"],
    version_table_pk=False,
    on_version_apply=lambda **_: given["after_each"](),
)
# In ALTER TABLE, Alembic would split a plain name at its dots.
context.run_migrations(schema=quoted_name(given["schema"], quote=True))
