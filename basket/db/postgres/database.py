"""An open PostgreSQL connection. It is ours alone, so its settings, locks and work tables end with it."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import psycopg
from sqlalchemy import URL, Connection, NullPool, create_engine

from basket.db.database import Column, Database, Hint, may_only_read
from basket.db.postgres import types
from basket.db.postgres.dialect import POSTGRES
from basket.db.postgres.failures import explained
from basket.db.quoting import Sql, literal
from basket.db.templates import Query, render
from basket.db.waiting import waiting, when_free
from basket.db.work_tables import WorkTable
from basket.errors import BasketError, BusyError, InputError

if TYPE_CHECKING:
    import pyarrow as pa

STREAM_ROWS = 50_000
WORK_MEMORY_KB = 256 * 1024  # for each sort or hash table; past it they spill
_CONNECTING = {"connect_timeout": "10", "application_name": "basket", "keepalives_idle": "30"}
_UNITS = {"K": 1, "M": 2**10, "G": 2**20, "T": 2**30}


@contextmanager
def open_postgres(target: Any, label: str) -> Iterator[Postgres]:
    """`target` is a URL or an Engine."""
    engine = target
    if isinstance(target, URL) or target.dialect.driver != "psycopg":
        url = target if isinstance(target, URL) else target.url
        url = url.set(drivername="postgresql+psycopg", query=_CONNECTING | dict(url.query))
        engine = create_engine(url, poolclass=NullPool)
    with explained(label, "-- connect"):
        connection = engine.connect().execution_options(isolation_level="AUTOCOMMIT", no_parameters=True)
    database = Postgres(connection, label)
    try:
        database.set_up()
        yield database
    finally:
        # The server would do this too, but only some time after we have gone.
        with suppress(psycopg.Error):
            database.connection.execute("DISCARD ALL")
        connection.invalidate()
        connection.close()


class Postgres(Database):
    dialect = POSTGRES

    def __init__(self, connection: Connection, label: str) -> None:
        super().__init__(label)
        self._sqlalchemy = connection
        self.connection: psycopg.Connection[Any] = connection.connection.driver_connection  # type: ignore[assignment]
        self.connection.prepare_threshold = None
        types.adapt(self.connection)

    def set_up(self) -> None:
        self.run(render("db/settings"))
        self._state = self.row(render("db/state"))
        self.no_work = self._state["unfit"] or self._state["no_temp"]
        self._use_memory(WORK_MEMORY_KB)
        with suppress(BasketError):  # not before version 14, nor on Windows
            self.run("SET client_connection_check_interval = 500")

    def _explained(self, sql: str) -> AbstractContextManager[None]:
        return explained(self.label, sql)

    def rows(self, query: Query | str) -> list[dict[str, Any]]:
        sql = self.text(query)
        with self.running(sql), self.connection.execute(sql.encode()) as cursor:
            if cursor.description is None:
                return [{"count": cursor.rowcount}]
            names = [column.name for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def _fill(self, table: WorkTable, select: Sql, *, appends: bool) -> int:
        return int(self.value(render("db/fill", table=table, rows=select, appends=appends)))

    @contextmanager
    def stream(self, query: Query | str) -> Iterator[pa.RecordBatchReader]:
        import pyarrow as pa

        with self.transaction(), self.running(sql := self.text(query)), self.connection.cursor("basket_rows") as cursor:
            description = cursor.execute(sql.encode()).description or []

            def batches() -> Iterator[pa.RecordBatch]:
                while rows := cursor.fetchmany(STREAM_ROWS):
                    yield types.batch_of(rows, description)

            yield pa.RecordBatchReader.from_batches(types.schema_of(description), batches())

    def pull(self, query: Query) -> pa.Table:
        import pyarrow as pa

        with self.running(sql := self.text(query)), self.sqlalchemy.exec_driver_sql(sql) as result:
            description: Any = result.cursor.description
            batches = [types.batch_of(rows, description) for rows in result.partitions(STREAM_ROWS)]
        return pa.Table.from_batches(batches, types.schema_of(description))

    def columns(self, relation: Query) -> list[Column]:
        with self.running(sql := self.text(render("db/no_rows", relation=relation))):
            return [types.column_of(column) for column in self.connection.execute(sql.encode()).description or []]

    def _register(self, table: WorkTable, data: Any) -> None:
        import pyarrow as pa

        batches = data if isinstance(data, pa.RecordBatchReader) else pa.table(data).to_reader(STREAM_ROWS)
        columns = [(field.name, Sql(types.name_of(field.type))) for field in batches.schema]
        self.run(render("db/empty_table", table=table, columns=columns))
        with self.running(sql := f"COPY {table} FROM STDIN"), self.connection.cursor().copy(sql.encode()) as copy:
            for batch in batches:
                for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    copy.write_row(row)
        self.run(f"ANALYZE {table}")

    def _drop(self, tables: Sequence[WorkTable]) -> None:
        self.run(f"DROP TABLE IF EXISTS {', '.join(f'pg_temp.{table}' for table in tables)}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self.connection.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
            yield
            return
        try:
            self.run("BEGIN ISOLATION LEVEL REPEATABLE READ")
            yield
            self.run("COMMIT")
        except BaseException:
            with suppress(psycopg.Error):
                self.connection.rollback()
            raise

    @contextmanager
    def locked(self, key: str, wait: float | None = None) -> Iterator[None]:
        number = int.from_bytes(hashlib.sha256(f"basket {key}".encode()).digest()[:7])

        def attempt() -> None:
            if not self.value(f"SELECT pg_try_advisory_lock({number})"):
                raise BusyError(f'Another run is writing to "{self.label}". Try again later.')

        if wait is None:
            self.run(f"SELECT pg_advisory_lock({number})")
        else:
            with waiting(wait):
                when_free(attempt)
        try:
            yield
        finally:
            with suppress(BasketError):  # a lost connection holds no lock
                self.run(f"SELECT pg_advisory_unlock({number})")

    @contextmanager
    def _hinted(self, hint: Hint) -> Iterator[None]:
        if hint != "joins_as_written":
            yield
            return
        # With the sizes of joins unknown, the planner would sort whole bitmaps rather than hash their counts.
        self.run("SET join_collapse_limit = 1; SET enable_mergejoin = off; SET enable_sort = off")
        yield
        self.run("RESET join_collapse_limit; RESET enable_mergejoin; RESET enable_sort")

    def limit(self, memory_limit: str | None, threads: int | None) -> None:
        if size := re.fullmatch(r"([\d.]+) ?([KMGT])I?B", (memory_limit or "").upper()):
            # Work tables take one share, and a statement may have several hash tables of twice that.
            self._use_memory(int(float(size[1]) * _UNITS[size[2]] / 6))
        if threads is not None:
            self.run(f"SET max_parallel_workers_per_gather = {min(threads - 1, 1024)}")

    def _use_memory(self, kilobytes: int) -> None:
        size = literal(f"{min(max(kilobytes, 1024), 2**21 - 1)}kB")
        self.run(f"SET work_mem = {size}")
        with suppress(BasketError):  # too late, if a pooled connection has had a temporary table
            self.run(f"SET temp_buffers = {size}")

    def require_writable(self, schema: str) -> None:
        reason = self._state["unfit"] or self._state["no_temp"] or self.value(render("db/not_writable", schema=schema))
        if reason:
            raise InputError(
                f'"{self.label}" cannot take results in schema "{schema}", as {reason}. Send them elsewhere: '
                "--results results.duckdb"
            )

    def check_one_select(self, query: Query | str, flag: str) -> None:
        # The server parses without running it. Only a lone query that writes nothing can be a cursor's.
        sql = f"DECLARE checked CURSOR FOR {self.text(query)}"
        # A failure would end the transaction that we are in.
        with self.transaction(), self._explained(sql):
            self.connection.execute("SAVEPOINT checking")
            parsed = self.connection.pgconn.prepare(b"", sql.encode())
            self.connection.execute("ROLLBACK TO checking; RELEASE checking")
        state, message = (
            (parsed.error_field(field) or b"").decode()
            for field in (psycopg.pq.DiagnosticField.SQLSTATE, psycopg.pq.DiagnosticField.MESSAGE_PRIMARY)
        )
        if (
            state == "0A000"
            or "multiple commands" in message
            or re.search(r'(?i)near "(insert|update|delete|drop)', message)
        ):
            raise may_only_read(flag)
        if state == "42601":
            raise InputError(f"{flag} is not valid SQL: {message}.")

    @cached_property
    def catalog(self) -> str:
        return str(self.value("SELECT current_database()"))

    @property
    def sqlalchemy(self) -> Connection:
        return self._sqlalchemy
