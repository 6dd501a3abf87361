"""Opens what the user calls DB: a path, a URL, an Engine or a live connection."""

from __future__ import annotations

import atexit
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

import duckdb

from basket.db.database import Database
from basket.db.failures import explained
from basket.db.interrupts import interruptible
from basket.db.quoting import without_secrets
from basket.db.scratch import folder_in, scratch_folder
from basket.db.waiting import when_free
from basket.errors import InputError, ResourceError, StatementError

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
        # All of this text is the URL, so even a password with spaces in it can be found.
        return without_secrets(re.sub(r"(?s)(://[^/:@]*:).*@", r"\1***@", os.fspath(target)))
    return without_secrets(str(getattr(target, "url", "the open connection")))


@contextmanager
def open_database(
    target: Target,
    access: Access,
    *,
    memory_limit: str | None = None,
    threads: int | None = None,
    spill_near: Path | None = None,
) -> Iterator[Database]:
    """Open for one command. Only "create" makes a missing file; a borrowed connection is left as found.

    Work spills beside a file that is written, else beside `spill_near`, else among the temporary files.
    """
    with ExitStack() as stack:
        scratch = stack.enter_context(ExitStack())  # outlives the connection, which may have files in it
        path = file_of(target)
        connection = stack.enter_context(_borrowed(target) if path is None else _opened(path, access))
        database = Database(connection, describe(target))
        stack.callback(_release, database, scratch)
        stack.enter_context(interruptible(database))
        database.configure(memory_limit=memory_limit, threads=threads, enable_progress_bar=False)
        if path is not None:
            # With no place to spill to, work that fits in memory can still be done.
            folder = ""
            with suppress(ResourceError):
                folder = str(scratch.enter_context(scratch_folder(spill_near if access == "read" else path)))
            with suppress(StatementError):  # another connection of this program has spilled, which fixes the place
                database.configure(temp_directory=folder)
        database.statements.clear()
        yield database


def _release(database: Database, scratch: ExitStack) -> None:
    try:
        database.connection.execute("SELECT 1").fetchall()
    except duckdb.Error:
        return  # after a fatal error the connection is dead, and its work tables with it
    stuck = database.release()
    if "temp_directory" in stuck and database.value("SELECT count FROM duckdb_connection_count()") > 1:
        # The program's other connections to this file go on using our folder.
        atexit.register(scratch.pop_all().close)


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
    if access != "read":
        require_writable(path)
    if not path.exists():
        _create(path)
    connection = when_free(lambda: _connect(path, access))
    try:
        yield connection
    finally:
        with explained(str(path), "-- close the database"):
            connection.close()


def _connect(path: Path, access: Access) -> duckdb.DuckDBPyConnection:
    with explained(str(path), "-- open the database"):
        try:
            return duckdb.connect(path, read_only=access == "read")
        except duckdb.ConnectionException:
            # This program has the file open already, and DuckDB shares it only in that same mode.
            return duckdb.connect(path, read_only=access != "read")


def require_writable(path: Path) -> None:
    """DuckDB writes a log beside the file, and would find out that it cannot only when the work is done."""
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f'The folder "{path.parent}" does not exist. Create it, or choose another path.')
    for what, place in (("The folder", folder), ("The file", path)):
        if place.exists() and not os.access(place, os.W_OK):
            raise ResourceError(
                f'{what} "{place}" is read-only. Check its permissions, or send the results elsewhere with --results.'
            )


def _create(path: Path) -> None:
    """Make the file whole or not at all: one with half a header could never be opened again."""
    if Path(f"{path}.wal").exists():
        return  # the log of a deleted database, which DuckDB discards only if it creates the file itself
    # If another process was first, or the disk has no hard links, opening the path does the rest.
    with suppress(OSError), folder_in(path.resolve().parent) as folder:
        with explained(str(path), "-- create the database"):
            duckdb.connect(folder / "new.duckdb", config={"threads": 1}).close()
        os.link(folder / "new.duckdb", path)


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
