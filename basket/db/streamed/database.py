"""A temporary DuckDB that works on copies of the columns that a run needs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from basket.db.database import Reader
from basket.db.duckdb.database import DuckDB
from basket.db.duckdb.opening import open_duckdb


class Streamed(DuckDB):
    home: Reader

    @property
    def origin(self) -> Reader:
        return self.home

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One snapshot of the lines and of the tables that are read with them."""
        with self.home.transaction():
            yield


@contextmanager
def open_streamed(home: Reader, spill_near: Path | None) -> Iterator[Streamed]:
    with open_duckdb(None, "read", home.label, spill_near, Streamed) as database:
        assert isinstance(database, Streamed)
        database.home, home.statements = home, database.statements
        yield database
