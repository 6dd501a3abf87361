"""Loads files into a table, all or nothing."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass

from basket.db.connect import Target, file_of, open_embedded
from basket.db.duckdb.database import DuckDB
from basket.db.scratch import scratch_folder
from basket.errors import InputError
from basket.load.cells import Cells, sql
from basket.load.columns import Planner, note_lookalikes
from basket.load.parts import Parts, open_grids
from basket.load.paths import Watch, find_files, without_copies
from basket.load.settings import LoadSettings
from basket.load.store import store
from basket.load.target import find_target, matching_columns

__all__ = ["LoadSettings", "LoadSummary", "load"]

progress = logging.getLogger("basket.progress")


@dataclass(frozen=True)
class LoadSummary:
    table: str
    files: list[str]
    columns: dict[str, str]  # the table's, with their types
    rows_read: int
    rows_loaded: int  # fewer than were read where baskets were there already
    rows_removed: int  # the earlier lines of replaced baskets
    rows_skipped: dict[str, int]  # rows of the files that are not data: blank, total, header
    baskets_skipped: int
    baskets_replaced: int
    table_rows: int


def load(target: Target, settings: LoadSettings) -> LoadSummary:
    paths = without_copies(find_files(settings.file))
    watch = Watch(paths)
    with _opened(target) as database, scratch_folder(file_of(target)) as scratch:
        table = find_target(database, settings)
        first_number = 1
        if settings.layout != "lines" and settings.compares_nothing and "basket_id" in (c.name for c in table.columns):
            first_number = database.value(sql("next_basket_number", table=table.relation))
        parts = Parts(database, settings, scratch, first_number)
        try:
            for path in paths:
                progress.info("Reading %s", path.name)
                for grid in open_grids(path, settings):
                    parts.add(grid)
            cells = Cells(
                database, parts, settings, [column.name for column in table.columns if column.family == "time"]
            )
            plans = Planner(cells, settings, matching_columns(table, cells)).plans()
            note_lookalikes(cells, plans)
        except InputError:
            watch.require_unchanged()  # the last row of a file that is still being written looks broken
            raise
        progress.info("Writing %s", table.name)
        with database.transaction():
            stored = store(database, table, cells, plans, settings)
            watch.require_unchanged()
            return LoadSummary(
                table=table.name,
                files=list(map(str, paths)),
                columns={column.name: column.type for column in database.columns(table.relation)},
                rows_skipped=cells.skipped,
                table_rows=database.value(sql("count_rows", table=table.relation)),
                **asdict(stored),
            )


@contextmanager
def _opened(target: Target) -> Iterator[DuckDB]:
    """The database, created if need be. A load that fails leaves no empty file behind."""
    path = file_of(target)
    new_file = path if path is not None and not path.exists() else None
    with open_embedded(target, "basket load") as database:
        try:
            yield database
        except InputError:
            # While we hold its lock, no other process can have begun to use it.
            if new_file is not None and not database.value(sql("has_tables")):
                with suppress(OSError):
                    new_file.unlink()
            raise
