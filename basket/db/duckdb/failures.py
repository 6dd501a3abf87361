"""Turns DuckDB's errors into ours."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from basket.db.work_tables import WORK_PREFIX
from basket.errors import BasketError, BusyError, InputError, ResourceError, refused


@contextmanager
def explained(database: str, sql: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        # DuckDB wraps what a signal handler raises during a statement.
        if "Query interrupted" not in str(error):
            raise
        raise (error.__cause__ or KeyboardInterrupt()) from None
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise _ours(error, database, sql) from None


def _ours(error: duckdb.Error, database: str, sql: str) -> BasketError:
    text = str(error)
    cause = text.split("\n\nLINE ")[0].strip()
    first_line = cause.partition("\n")[0]
    if any(sign in text for sign in ("No space left", "quota exceeded", "File too large", "max_temp_dir")):
        return ResourceError(
            f"The disk is full ({first_line}). Free some space, or set TMPDIR to a larger disk for spill "
            "files. Earlier results are unchanged."
        )
    if isinstance(error, duckdb.OutOfMemoryException) or "failed to pin block" in text:
        return ResourceError(
            f"The memory limit is too small for this job ({first_line}). Raise --memory-limit or lower "
            "--threads. Earlier results are unchanged."
        )
    if "Could not set lock" in text or "used by another process" in text:
        return BusyError(
            f'"{database}" is in use by another process. Close it there, or try again later. ({first_line})'
        )
    if isinstance(error, duckdb.TransactionException) and "onflict" in text:
        return BusyError(f'Another run is writing to "{database}". Try again later.')
    if sql.startswith("-- open") and "sqlite" in text.replace(database, "").lower():
        return InputError(f'"{database}" is a SQLite database. Name it by its URL: sqlite:///{database}')
    if "Trying to read a database file with version number" in text:
        return InputError(
            f'"{database}" was written by a newer DuckDB than {duckdb.__version__}. Upgrade: pip install -U duckdb'
        )
    if "not a valid DuckDB database" in text:
        return InputError(
            f'"{database}" is not a DuckDB database. To mine a data file, load it first: '
            "basket load shop.duckdb FILE --table sales"
        )
    if sql.startswith("-- open") and any(sign in text for sign in ("Could not read enough", "orrupt", "checksum")):
        return InputError(f'"{database}" is damaged or incomplete ({first_line}). Copy or restore it again.')
    if "Connection already closed" in text:
        return InputError("The connection or the session is closed. Read its results before closing it.")
    if "different configuration" in text:
        return InputError(
            f'This program has "{database}" open with other settings. Pass that connection to '
            "basket.connect, or close it."
        )
    if any(sign in text for sign in ("Permission denied", "Read-only file system", "read-only mode")):
        return ResourceError(
            f'"{database}" cannot be written or opened ({first_line}). Check the permissions of the file and '
            "its folder, or send results elsewhere with --results."
        )
    is_ours = sql.startswith("--") or WORK_PREFIX in sql  # not a query that the user gave to Session.sql
    return refused(cause, sql, unconvertible="Could not convert" in text and is_ours)
