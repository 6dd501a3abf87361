"""Runs the revisions on the connection, and in the transaction, that basket hands over."""

from alembic import context
from alembic.ddl.impl import DefaultImpl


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
context.run_migrations(schema=given["schema"])
