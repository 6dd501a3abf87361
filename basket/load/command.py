"""Loads files into a table, all or nothing."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from basket.db.connect import Target, file_of, open_embedded
from basket.db.duckdb.database import DuckDB
from basket.db.scratch import scratch_folder
from basket.db.templates import render
from basket.errors import InputError
from basket.load.arrivals import Arrival, sort_out
from basket.load.cells import Cells
from basket.load.columns import Plan, Planner, note_lookalikes
from basket.load.grid import EmptyFileError
from basket.load.ledger import Ledger
from basket.load.parts import Parts
from basket.load.paths import find_files
from basket.load.settings import LoadSettings
from basket.load.store import store
from basket.load.target import TargetTable, find_target
from basket.runs.perform import JobGuard

__all__ = ["LoadSettings", "LoadSummary", "load"]

log = logging.getLogger("basket")
progress = logging.getLogger("basket.progress")


@dataclass(frozen=True)
class LoadSummary:
    table: str
    files: list[str]
    files_skipped: int  # those that the table had taken before, which were not read
    columns: dict[str, str]  # the table's, with their types
    rows_read: int
    rows_loaded: int  # the others are counted as "repeated" in rows_skipped
    rows_removed: int  # stored lines that newer ones replaced
    rows_skipped: dict[str, int]  # blank, total and header rows, and repeated ones, which the table has or has had
    baskets_skipped: int
    baskets_replaced: int  # by a correction
    baskets_updated: int  # with a new status
    baskets_filled: int  # with values for columns that the table gained
    baskets_joined: int  # with a part that came earlier
    baskets_outdated: int  # skipped, since the table has them corrected or deleted
    table_rows: int


def load(target: Target, settings: LoadSettings, job: JobGuard | None = None) -> LoadSummary:
    paths = find_files(settings.file)
    with _opened(target) as database, scratch_folder(file_of(target)) as scratch:
        database.limit(settings.memory_limit, settings.threads)
        database.configure(TimeZone="UTC", preserve_insertion_order=True)  # so that no time and no line moves
        table = find_target(database, settings)
        ledger = Ledger(database, table)
        arrivals, applied = sort_out(paths, ledger, settings, in_job=job is not None)
        try:
            read = _read(database, table, ledger, arrivals, settings, scratch)
        except InputError:
            for arrival in arrivals:  # the last row of a file that is still being written looks broken
                arrival.require_unchanged()
            raise
        progress.info("Writing %s", table.name)
        with database.transaction():
            stored = store(ledger, *read, settings) if read else Counter[str]()
            rows = table.rows * bool(table.columns) + stored["loaded"] - stored["removed"]
            if not table.columns and table.rows:
                _require_replacement(table, rows, paths, job)
            if read or not ledger.is_new:
                ledger.close([part.arrival.record for part in read[0].parts] if read else [], rows)
            for arrival in arrivals:
                arrival.require_unchanged()
            columns = {column.name: column.type for column in database.columns(table.relation)}
    before = {column.name: column.type for column in table.columns}
    for name, type in columns.items() if before else ():
        if name not in before:
            log.info('Table "%s" gained the column "%s", which is empty in earlier rows.', table.name, name)
        elif type != before[name]:
            log.info('Column "%s" is now %s, to hold the new values.', name, type)
    repeated = +Counter(repeated=stored["read"] - stored["loaded"])
    stored["skipped"] += sum(file.baskets for file in applied)
    return LoadSummary(
        table=table.name,
        files=list(map(str, paths)),
        files_skipped=len(applied),
        columns=columns,
        rows_skipped=(read[0].skipped if read else {}) | dict(repeated),
        table_rows=rows,
        **{f"rows_{what}": stored[what] for what in ("read", "loaded", "removed")},
        **{f"baskets_{how}": stored[how] for how in ("skipped", "replaced", "updated", "filled", "joined", "outdated")},
    )


def _read(
    database: DuckDB, table: TargetTable, ledger: Ledger, arrivals: list[Arrival], settings: LoadSettings, scratch: Path
) -> tuple[Cells, list[Plan]] | None:
    """The cells of the arriving files, and how to read each column. None if there are none."""
    parts = Parts(database, settings, scratch, ledger)
    empty = []
    for arrival in arrivals:
        progress.info("Reading %s", arrival.path.name)
        arrival.record.file = len(ledger.files) + len(parts.all) + 1
        try:
            parts.add(arrival)
        except EmptyFileError as error:
            empty.append(error)
    if not parts.all and not table.columns:
        raise empty[0]
    for fault in empty:
        log.warning("Skipped %s, which is empty.", fault.title)
    if not parts.all:
        return None
    cells = Cells(database, parts, settings, [column.name for column in table.columns if column.family == "time"])
    plans = Planner(cells, settings, table, ledger.settled).plans()
    note_lookalikes(cells, plans)
    return cells, plans


def _require_replacement(table: TargetTable, rows: int, paths: list[Path], job: JobGuard | None) -> None:
    if not rows:
        raise InputError(
            f'"{paths[0]}" has no rows, so table "{table.name}" was kept. Export the file again, '
            "or drop the table if it should be empty."
        )
    if job is not None:
        job.check_size({"lines": rows}, {"lines": table.rows})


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
            if new_file is not None and not database.value(render("load/table:has_tables")):
                with suppress(OSError):
                    new_file.unlink()
            raise
