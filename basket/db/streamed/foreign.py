"""A database that is only read, through SQLAlchemy.

Its values come as text, since SQLite lets a column hold any type in any row, and an id must not be rounded.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError, NoSuchModuleError, SQLAlchemyError

from basket.db.database import Column, ForeignKey, Reader, Table, best_match, may_only_read
from basket.db.quoting import Sql, literal
from basket.db.streamed.dialect import dialect_for, first_rows, stored_name
from basket.db.templates import Query
from basket.errors import InputError, ResourceError, refused

STREAM_ROWS = 50_000
SAMPLED_ROWS = 1_000
# A column has the first of these types that its sample has.
_TYPES = {
    str: "VARCHAR",
    bytes: "VARCHAR",
    float: "DOUBLE",
    Decimal: "DOUBLE",
    int: "BIGINT",
    datetime: "TIMESTAMP",
    date: "DATE",
}


@contextmanager
def open_foreign(target: Any, label: str) -> Iterator[Foreign]:
    """`target` is a URL or an Engine."""
    engine = _engine(target, label) if isinstance(target, sa.URL) else target
    try:
        connection = engine.connect()
    except DBAPIError as error:
        cause = _cause(error)
        if any(sign in cause.lower() for sign in ("denied", "password", "login", "unknown database")):
            raise InputError(f'"{label}" refused the login: {cause}. Check the user, password and database.') from None
        raise ResourceError(f'"{label}" does not answer: {cause}. Check the URL, and that the server runs.') from None
    foreign = Foreign(connection.execution_options(no_parameters=True), label)
    try:
        yield foreign
    finally:
        foreign.restore_session()
        connection.close()  # rolls back: nothing is ever committed


def _engine(url: sa.URL, label: str) -> sa.Engine:
    if url.get_backend_name() == "sqlite" and not url.query and not Path(url.database or "").is_file():
        raise InputError(f'The database "{url.database}" does not exist. Check the path in "{label}".')
    try:
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=_any_thread(url))
    except (ImportError, NoSuchModuleError) as error:
        raise InputError(
            f'"{label}" needs a driver ({error}). Install one, and name it in the URL. For MariaDB and MySQL: '
            "pip install pymysql, and mysql+pymysql://"
        ) from None


def _any_thread(url: sa.URL) -> dict[str, bool]:
    """DuckDB reads the batches from threads of its own, one at a time."""
    return {"check_same_thread": False} if url.get_backend_name() == "sqlite" else {}


def _cause(error: DBAPIError) -> str:
    return str(error.orig.args[-1] if error.orig and error.orig.args else error.orig).strip(". \n")


def _text(value: object) -> str | None:
    match value:
        case None:
            return None
        case float():
            return None if math.isnan(value) else repr(value + 0).removesuffix(".0")
        case Decimal():
            return f"{value:f}"
        case datetime() if value.tzinfo:
            return str(value.astimezone(UTC).replace(tzinfo=None))
        case bytes() | bytearray():
            # Binary columns hold codes, to compare them exactly, or else ids such as packed UUIDs.
            with suppress(UnicodeDecodeError):
                if (code := value.decode()).isprintable():
                    return code
            return value.hex()
    return str(value)


class Foreign(Reader):
    most_described = 500

    def __init__(self, connection: sa.Connection, label: str) -> None:
        super().__init__(label)
        self._connection = connection
        self.dialect = dialect_for(connection.dialect)
        self._session_zone: str | None = None  # as it was, if it has been changed

    def _stored_names(self, names: Iterable[str]) -> list[str]:
        return [stored_name(self._connection.dialect, name) for name in names]

    @contextmanager
    def _explained(self, sql: str) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            if error.connection_invalidated:
                raise ResourceError(
                    f'The connection to "{self.label}" was lost ({_cause(error)}). Run again when it is back. '
                    "Earlier results are unchanged."
                ) from None
            if sql.startswith("-- list"):
                raise InputError(f'"{self.label}" cannot be read: {_cause(error)}. Check the URL.') from None
            raise refused(_cause(error) + ".", sql) from None

    @contextmanager
    def stream(self, query: Query | str) -> Iterator[pa.RecordBatchReader]:
        sql, options = self.text(query), {"stream_results": True}
        with self.running(sql), self._connection.exec_driver_sql(sql, execution_options=options) as result:
            schema = pa.schema([(name, pa.string()) for name in self._stored_names(result.keys())])
            batches = (
                pa.record_batch(
                    [[v if type(v) is str else _text(v) for v in c] for c in zip(*rows, strict=True)], schema
                )
                for rows in result.partitions(STREAM_ROWS)
            )
            yield pa.RecordBatchReader.from_batches(schema, batches)

    def columns(self, relation: Query) -> list[Column]:
        rows = first_rows(self.text(relation), SAMPLED_ROWS)
        with self.running("-- sample the rows for their types"):
            result = self._connection.execute(rows, execution_options={"no_parameters": False})
            names, sample = self._stored_names(result.keys()), result.fetchall()
        seen = [{type(row[position]) for row in sample} - {type(None)} or {str} for position in range(len(names))]
        types = [next((name for kind, name in _TYPES.items() if kind in kinds), "OTHER") for kinds in seen]
        return [Column(name, type_) for name, type_ in zip(names, types, strict=True)]

    def first_rows(self, query: Query, count: int) -> Query:
        dialect, rows = self._connection.dialect, first_rows(Sql(f"(\n{self.text(query)}\n)"), count)
        sql = str(rows.compile(dialect=dialect, compile_kwargs={"literal_binds": True}))
        return Sql(sql.replace("%%", "%") if dialect.identifier_preparer._double_percents else sql)

    def give_times_in_utc(self) -> None:
        if self._connection.dialect.name in ("mysql", "mariadb") and self._session_zone is None:
            with self.running("-- set the session's time zone"):
                self._session_zone = self._connection.exec_driver_sql("SELECT @@session.time_zone").scalar()
                self._connection.exec_driver_sql("SET time_zone = '+00:00'")

    def restore_session(self) -> None:
        """The connection may go back to the user's pool."""
        if self._session_zone is not None:
            with suppress(SQLAlchemyError):
                self._connection.exec_driver_sql(f"SET time_zone = {literal(self._session_zone)}")

    def check_one_select(self, query: Query | str, flag: str) -> None:
        # The rest is up to the database: users' SQL only ever runs in brackets, after FROM.
        words = [line.split()[0] for line in self.text(query).splitlines() if line.strip() and line.strip()[:2] != "--"]
        if words and words[0].upper() in ("INSERT", "UPDATE", "DELETE", "DROP", "CREATE", "ALTER"):
            raise may_only_read(flag)

    def find_table(self, name: str) -> Table | None:
        schema = name.rpartition(".")[0]
        with self.running("-- list the schemas"):
            schemas = sa.inspect(self._connection).get_schema_names() if schema else []
        spelled = [(table, Table(self.dialect.quote(table), table, False, (table,))) for table in self.table_names()]
        for found in (known for known in schemas if known.lower() == schema.lower()):
            (stored,) = self._stored_names([found])
            for table in self.table_names(found):
                spelled.append(
                    (f"{stored}.{table}", Table(self.dialect.quote(stored, table), table, False, (stored, table)))
                )
        return best_match(name, spelled)

    def _reported_parts(self, table: Table) -> list[str]:
        """The table's full name as SQLAlchemy's inspector takes it."""
        source = self._connection.dialect
        return [source.normalize_name(part) if source.requires_name_normalize else part for part in table.parts]

    def tables_beside(self, table: Table) -> dict[str, Table]:
        beside = ((*table.parts[:-1], name) for name in self.table_names(*self._reported_parts(table)[:-1]))
        return {".".join(parts): Table(self.dialect.quote(*parts), parts[-1], False, parts) for parts in beside}

    def column_names(self, tables: Sequence[Table]) -> dict[Table, list[str]]:
        inspector = sa.inspect(self._connection)
        names: dict[Table, list[str]] = {table: [] for table in tables}
        # SQLAlchemy warns of each type that it does not know.
        with self.running("-- list the columns"), warnings.catch_warnings(action="ignore"):
            for table in tables:
                *schema, name = self._reported_parts(table)
                with suppress(SQLAlchemyError):
                    names[table] = self._stored_names(found["name"] for found in inspector.get_columns(name, *schema))
        return names

    def foreign_keys(self, table: Table) -> list[ForeignKey]:
        *schema, name = self._reported_parts(table)
        with self.running("-- list the foreign keys"):
            keys = sa.inspect(self._connection).get_foreign_keys(name, *schema)
        return [
            ForeignKey(
                tuple(self._stored_names(key["constrained_columns"])),
                ".".join(self._stored_names(filter(None, (key["referred_schema"], key["referred_table"])))),
                tuple(self._stored_names(key["referred_columns"])),
            )
            for key in keys
        ]

    def table_names(self, schema: str | None = None) -> list[str]:
        with self.running("-- list the tables"):
            inspector = sa.inspect(self._connection)
            return self._stored_names(inspector.get_table_names(schema) + inspector.get_view_names(schema))
