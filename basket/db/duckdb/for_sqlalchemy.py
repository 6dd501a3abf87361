"""Lets SQLAlchemy and Alembic work on a DuckDB connection that is open already."""

from __future__ import annotations

from collections.abc import Iterator
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import duckdb
from sqlalchemy import Connection, create_engine
from sqlalchemy.dialects import registry
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.pool import StaticPool
from sqlalchemy.sql.compiler import GenericTypeCompiler, IdentifierPreparer

from basket.db.database import Database
from basket.db.quoting import identifier
from basket.db.templates import render

if TYPE_CHECKING:
    import pyarrow as pa


class _Types(GenericTypeCompiler):
    def visit_ARRAY(self, type_: Any, **options: Any) -> str:
        return f"{self.process(type_.item_type, **options)}[]"

    def visit_JSON(self, type_: Any, **options: Any) -> str:
        return "JSON"

    def visit_datetime(self, type_: Any, **options: Any) -> str:
        return "TIMESTAMP"


class _Names(IdentifierPreparer):
    def quote(self, ident: str, force: Any = None) -> str:
        # In ALTER TABLE, Alembic brings the schema here too. It is the one name that comes marked for quoting.
        return self.quote_schema(ident) if getattr(ident, "quote", None) else identifier(ident)

    def quote_schema(self, schema: str, force: Any = None) -> str:
        # A file named like the schema makes the bare name ambiguous.
        return identifier(self.dialect.database.catalog, schema)  # type: ignore[attr-defined]


class DuckDBDialect(DefaultDialect):
    name = "duckdb"
    driver = "basket"
    type_compiler_cls = _Types
    preparer = _Names
    supports_statement_cache = True
    supports_native_boolean = True
    supports_sane_rowcount = False
    postfetch_lastrowid = False
    database: Database

    @classmethod
    def import_dbapi(cls) -> Any:
        return SimpleNamespace(paramstyle="qmark", Error=duckdb.Error)

    def has_table(self, connection: Any, table_name: str, schema: str | None = None, **_: Any) -> bool:
        found = self.database.rows(render("db/schema:objects", schema=schema or "main"))
        return {"name": table_name} in found


class _Session:
    """A DB-API connection and its cursor in one. Our `DuckDB` alone ends transactions and closes."""

    rowcount = -1

    def __init__(self, database: Database, connection: duckdb.DuckDBPyConnection) -> None:
        self._database = database
        self._connection = connection
        self._query: Any = None
        self._fetched: Iterator[tuple[Any, ...]] | None = None
        self.description: list[tuple[Any, ...]] | None = None

    def cursor(self) -> _Session:
        return _Session(self._database, self._connection)

    def execute(self, sql: str, parameters: Any = ()) -> None:
        if parameters:
            raise TypeError("Write values into the SQL, so that the statement log is complete.")
        with self._database.running(sql):
            self._query = self._connection.sql(sql)  # anything but a query runs at once, and gives None
            self._fetched = None
            self.description = None if self._query is None else self._query.description

    def to_arrow_table(self) -> pa.Table:
        with self._database.running("-- fetch that result as Arrow"):
            return self._query.to_arrow_table()

    def fetchall(self) -> list[tuple[Any, ...]]:
        return list(self._rows())

    def fetchone(self) -> tuple[Any, ...] | None:
        return next(self._rows(), None)

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        """Each fetch from DuckDB's relation would run it again."""
        if self._fetched is None:
            self._fetched = iter(self._query.fetchall())
        return self._fetched

    def close(self) -> None:
        pass

    commit = rollback = close


registry.register("duckdb.basket", __name__, "DuckDBDialect")


def wrap(database: Database, connection: duckdb.DuckDBPyConnection) -> Connection:
    engine = create_engine("duckdb+basket://", creator=lambda: _Session(database, connection), poolclass=StaticPool)
    engine.dialect.database = database  # type: ignore[attr-defined]
    return engine.connect()
