"""An open DuckDB database: runs, logs and times SQL, and owns the work tables."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import duckdb

from basket.db.failures import explained
from basket.db.quoting import Sql, identifier, literal
from basket.db.templates import WORK_PREFIX, render, work
from basket.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa
    from sqlalchemy import Connection

log = logging.getLogger("basket.sql")

STREAM_ROWS = 122_880  # one of DuckDB's row groups


@dataclass(frozen=True)
class Statement:
    sql: str
    seconds: float


@dataclass(frozen=True)
class Column:
    name: str
    type: str

    @property
    def family(self) -> str:
        """One of text, integer, decimal, float, boolean, time (a date or timestamp) and other."""
        base = self.type.split("(")[0]
        if self.type.endswith("]"):
            return "other"
        if base in ("VARCHAR", "ENUM"):
            return "text"
        if base.endswith("INT") or base.endswith("INTEGER"):
            return "integer"
        if base == "DATE" or base.startswith("TIMESTAMP"):
            return "time"
        return {"DECIMAL": "decimal", "FLOAT": "float", "DOUBLE": "float", "BOOLEAN": "boolean"}.get(base, "other")


class Database:
    def __init__(self, connection: duckdb.DuckDBPyConnection, label: str) -> None:
        self.connection = connection
        self.label = label
        self.statements: list[Statement] = []
        self.running_since: float | None = None
        self._in_transaction = False
        self._registered: set[str] = set()
        self._earlier_settings: dict[str, object] = {}

    @contextmanager
    def running(self, sql: str) -> Iterator[duckdb.DuckDBPyConnection]:
        """Time and log a statement, and explain its failure. Every statement of ours passes through here."""
        started = self.running_since = time.perf_counter()
        try:
            with explained(self.label, sql):
                yield self.connection
        finally:
            self.running_since = None
            self.statements.append(Statement(sql, time.perf_counter() - started))
            log.debug("%.3f s  %s", self.statements[-1].seconds, sql.partition("\n")[0])

    def run(self, sql: str) -> None:
        with self.running(sql) as connection:
            connection.execute(sql).fetchall()

    def rows(self, sql: str) -> list[dict[str, Any]]:
        with self.running(sql) as connection:
            names = [column[0] for column in connection.execute(sql).description]
            return [dict(zip(names, row, strict=True)) for row in connection.fetchall()]

    def row(self, sql: str) -> dict[str, Any]:
        (row,) = self.rows(sql)
        return row

    def value(self, sql: str) -> Any:
        """The one value of a query; the number of rows written for CREATE TABLE AS or INSERT."""
        (value,) = self.row(sql).values()
        return value

    def arrow(self, sql: str) -> pa.Table:
        with self.running(sql) as connection:
            return connection.sql(sql).to_arrow_table()

    @contextmanager
    def stream(self, sql: str) -> Iterator[pa.RecordBatchReader]:
        """A query's result in batches. The connection can do nothing else meanwhile."""
        with self.running(sql) as connection, connection.sql(sql).to_arrow_reader(STREAM_ROWS) as batches:
            yield batches

    def columns(self, relation: Sql) -> list[Column]:
        """The columns of a table name or of a query in brackets."""
        sql = f"SELECT * FROM {relation} AS described LIMIT 0"
        with self.running(sql) as connection:
            described = connection.execute(sql).description
            connection.fetchall()
        return [Column(name, str(type_)) for name, type_, *_ in described]

    def register(self, name: str, data: object) -> Sql:
        """Offer a DataFrame or Arrow data to SQL as a work table."""
        with explained(self.label, f"-- register {name}"):
            self.connection.register(WORK_PREFIX + name, data)
        self._registered.add(WORK_PREFIX + name)
        return work(name)

    def drop(self, *tables: Sql) -> None:
        if tables:
            self.run(";\n".join(f"DROP TABLE IF EXISTS temp.main.{table}" for table in tables))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, on one snapshot. Inside another transaction it is part of that one."""
        if self._in_transaction:
            yield
            return
        self._in_transaction = True
        try:
            self.run("BEGIN")
            yield
            self.run("COMMIT")
        except BaseException:
            # A failed COMMIT has rolled back already.
            with suppress(duckdb.Error):
                self.connection.rollback()
            raise
        finally:
            self._in_transaction = False

    @cached_property
    def catalog(self) -> str:
        return str(self.value("SELECT current_database()"))

    @cached_property
    def memory_limit(self) -> int:
        """In bytes. By default DuckDB takes 80 % of what the machine or its container allows."""
        return int(self.value("SELECT parse_formatted_bytes(current_setting('memory_limit'))"))

    @cached_property
    def threads(self) -> int:
        return int(self.setting("threads"))

    @cached_property
    def sqlalchemy(self) -> Connection:
        """This same connection for SQLAlchemy and Alembic: its work tables and transaction are shared."""
        from basket.db.sqlalchemy_dialect import wrap

        return wrap(self)

    def pull(self, sql: str) -> pa.Table:
        """A query's result through SQLAlchemy, as Arrow columns."""
        with self.sqlalchemy.exec_driver_sql(sql) as result:
            return result.cursor.to_arrow_table()

    def configure(self, **settings: object) -> None:
        """Change settings until `release`. None leaves one as it is."""
        for name, value in settings.items():
            if value is not None:
                self._earlier_settings.setdefault(name, self.setting(name))
                self.run(f"SET {identifier(name)} = {literal(value)}")

    @contextmanager
    def configured(self, **settings: object) -> Iterator[None]:
        """Change settings for a while; `release` restores them after a failure."""
        earlier = {name: self.setting(name) for name in settings}
        self.configure(**settings)
        yield
        self.configure(**earlier)

    def setting(self, name: str) -> Any:
        return self.value(f"SELECT current_setting({literal(name)})")

    def check_one_select(self, sql: str, flag: str) -> None:
        """Refuse users' SQL that could do more than read."""
        try:
            statements = self.connection.extract_statements(sql)
        except duckdb.Error as error:
            raise InputError(f"{flag} is not valid SQL. {str(error).splitlines()[0]}") from None
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise InputError(f"{flag} may only read: pass one SELECT to --query, one condition to --where.")

    def release(self) -> set[str]:
        """Leave the connection as it was found: no work tables, the earlier settings. Returns those that stuck."""
        for name in self._registered:
            self.connection.unregister(name)
        self._registered.clear()
        left = self.rows(render("db/work_tables", prefix=WORK_PREFIX))
        self.drop(*(identifier(row["name"]) for row in left))
        stuck = set()
        for name, value in self._earlier_settings.items():
            # Sizes read back rounded, so a default is restored exactly by RESET alone.
            try:
                self.connection.execute(f"RESET {identifier(name)}").fetchall()
                if self.setting(name) != value:
                    self.connection.execute(f"SET {identifier(name)} = {literal(value)}").fetchall()
            except duckdb.NotImplementedException:  # a spill folder in use cannot move
                stuck.add(name)
        self._earlier_settings.clear()
        return stuck
