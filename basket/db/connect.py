"""Opens what the user calls DB: a path, a URL, an Engine or a live connection."""

from __future__ import annotations

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

import duckdb

from basket.db.database import Database
from basket.db.failures import explained
from basket.db.quoting import without_secrets
from basket.errors import InputError

if TYPE_CHECKING:
    from sqlalchemy import Engine

Target: TypeAlias = "str | os.PathLike[str] | Engine | duckdb.DuckDBPyConnection"
Access: TypeAlias = Literal["read", "write", "create"]

IN_MEMORY = ":memory:"


def file_of(target: Target) -> Path | None:
    """The file that a path or URL names; None for an Engine or a live connection."""
    if not isinstance(target, str | os.PathLike):
        return None
    text = os.fspath(target)
    if "://" in text:
        from sqlalchemy import make_url
        from sqlalchemy.exc import ArgumentError

        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            raise InputError("The database URL is malformed. Write duckdb:///shop.duckdb.") from None
        _require_duckdb(url.get_backend_name())
        text = url.database or IN_MEMORY
    if text in ("", IN_MEMORY):
        raise InputError("An in-memory database would lose the results. Name a file, such as shop.duckdb.")
    return Path(text).expanduser()


def same_database(first: Target, second: Target) -> bool:
    files = file_of(first), file_of(second)
    if files[0] is None or files[1] is None:
        return first is second
    return files[0].resolve() == files[1].resolve()


def describe(target: Target) -> str:
    """The database's name for messages and stored settings, without a password."""
    if isinstance(target, str | os.PathLike):
        return without_secrets(os.fspath(target))
    return without_secrets(str(getattr(target, "url", "the open connection")))


@contextmanager
def open_database(
    target: Target, access: Access, *, memory_limit: str | None = None, threads: int | None = None
) -> Iterator[Database]:
    """Open for one command. Only "create" makes a missing file; a borrowed connection is left as found."""
    with ExitStack() as stack:
        path = file_of(target)
        if path is None:
            database = Database(stack.enter_context(_borrowed(target)), describe(target))
        else:
            database = Database(stack.enter_context(_opened(path, access)), describe(target))
        stack.callback(_release, database)
        database.configure(
            memory_limit=memory_limit,
            threads=threads,
            enable_progress_bar=False,
            temp_directory=None if path is None else str(_spill_folder(path, access)),
        )
        database.statements.clear()
        yield database


def _release(database: Database) -> None:
    # After a fatal error the connection is dead, and its work tables with it.
    with suppress(duckdb.FatalException):
        database.connection.execute("SELECT 1").fetchall()
        database.release()


def _spill_folder(path: Path, access: Access) -> Path:
    """A name of our own, which DuckDB creates when it first spills and removes when it closes."""
    # The database's disk has room for its data, whereas /tmp often lives in memory.
    beside = access != "read" and "TMPDIR" not in os.environ and os.access(path.parent, os.W_OK)
    parent = path.parent if beside else Path(tempfile.gettempdir())
    return parent.resolve() / f"basket-spill-{os.getpid()}-{secrets.token_hex(4)}"


@contextmanager
def _opened(path: Path, access: Access) -> Iterator[duckdb.DuckDBPyConnection]:
    if path.is_dir():
        raise InputError(f'"{path}" is a folder. Name a DuckDB file, such as shop.duckdb.')
    if path.exists():
        _require_database_file(path)
    elif access != "create":
        raise InputError(
            f'The database "{path}" does not exist. Check the path, or create it: basket load {path} FILE --table sales'
        )
    elif not path.parent.is_dir():
        raise InputError(f'The folder "{path.parent}" does not exist. Create it, or choose another path.')
    with explained(str(path), "-- open the database"):
        try:
            connection = duckdb.connect(path, read_only=access == "read")
        except duckdb.ConnectionException:
            # This program has the file open already, and DuckDB shares it only in that same mode.
            connection = duckdb.connect(path, read_only=access != "read")
    try:
        yield connection
    finally:
        with explained(str(path), "-- close the database"):
            connection.close()


def _require_database_file(path: Path) -> None:
    # DuckDB would open a data file as a view in memory, and the results would vanish with it.
    if {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx"} & set(path.suffixes[-2:]):
        raise InputError(
            f'"{path}" is not a DuckDB database. To mine a data file, load it first: '
            f"basket load shop.duckdb {path} --table sales"
        )


@contextmanager
def _borrowed(target: Target) -> Iterator[duckdb.DuckDBPyConnection]:
    with ExitStack() as stack:
        if isinstance(target, duckdb.DuckDBPyConnection):
            connection = target
        elif hasattr(target, "raw_connection") and hasattr(target, "dialect"):
            _require_duckdb(target.dialect.name)
            pooled = target.raw_connection()
            stack.callback(pooled.close)
            connection = pooled.driver_connection  # type: ignore[assignment]
        else:
            raise InputError(
                f"A {type(target).__name__} is not a database. Pass a path, a URL, an Engine or a DuckDB "
                "connection. To mine a DataFrame: basket.connect().mine(frame)"
            )
        with explained(describe(target), "-- check for an open transaction"):
            ids = [connection.execute("SELECT txid_current()").fetchall() for _ in range(2)]
        if ids[0] == ids[1]:
            raise InputError("The connection is inside a transaction. Commit or roll back first.")
        yield connection


def _require_duckdb(backend: str) -> None:
    if backend != "duckdb":
        raise InputError(
            f"basket runs on DuckDB, not on {backend}. Export the order lines to CSV or Parquet and load "
            "them with basket load."
        )
