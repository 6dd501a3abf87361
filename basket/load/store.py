"""Writes the typed rows to the table, and their files to its ledger."""

from __future__ import annotations

from dataclasses import dataclass, field

from basket.db.duckdb.database import DuckDB
from basket.db.templates import Query, all_rows, render
from basket.errors import InputError, StatementError
from basket.load.arrivals import Arrival
from basket.load.cells import Cells, sql
from basket.load.columns import Plan, find_position
from basket.load.compare import Changes, Comparison
from basket.load.editions import changes_by_edition
from basket.load.fitting import make_room, require_same_columns
from basket.load.header import position_of
from basket.load.key import Compared, guess_key
from basket.load.ledger import Ledger
from basket.load.settings import LoadSettings
from basket.load.target import TargetTable


@dataclass(frozen=True)
class Stored:
    rows_read: int = 0
    rows_loaded: int = 0
    rows_removed: int = 0
    changes: Changes = field(default_factory=Changes)


def store(target: TargetTable, ledger: Ledger, cells: Cells, plans: list[Plan], settings: LoadSettings) -> Stored:
    """Call inside a transaction."""
    arrivals = [part.arrival for part in cells.parts]
    database, first_file = cells.database, arrivals[0].record.file
    typed = sql("typed", cells=cells.relation, plans=plans, first_file=first_file)
    key = _key(cells, plans, ledger, settings, required=bool(target.columns) or len(arrivals) > 1)
    if not target.columns and len(arrivals) == 1:
        rows = database.value(render("load/table:create", table=target.relation, incoming=typed, is_empty=False))
        columns = Compared.of(database.columns(target.relation), key, ())
        ledger.open(columns)
        ledger.add_table(columns, first_file)
        _count(database, arrivals, ledger.lines)
        return Stored(rows, rows)

    if target.columns:
        require_same_columns(target, cells, plans)
    incoming = database.materialize(all_rows(typed))
    if target.columns:
        stored_as = make_room(target, cells, plans, incoming, ledger.settled, settings)
    else:
        database.run(render("load/table:create", table=target.relation, incoming=incoming, is_empty=True))
        stored_as = {column.name: column for column in database.columns(target.relation)}
    key = [stored_as[name].name for name in key]
    columns = Compared.of(database.columns(target.relation), key, ledger.settled.sale_columns)
    ledger.open(columns)
    records = render("load/table:as_stored", incoming=incoming, columns=stored_as)
    arriving = database.materialize(render("load/digests:arriving", records=records, columns=columns))
    _count(database, arrivals, arriving)
    if settings.compares_nothing and not cells.parts[0].is_numbered:
        changes = changes_by_edition(database, target, ledger, columns, arrivals, arriving)
    else:
        changes = Comparison(database, target, ledger, columns, arrivals, settings).changes(arriving)
    return Stored(incoming.rows, *_apply(database, target, columns, records, incoming.rows, changes), changes)


def _key(cells: Cells, plans: list[Plan], ledger: Ledger, settings: LoadSettings, *, required: bool) -> list[str]:
    """The key by the files' names for its columns: the stated one, or the table's, or a guess."""
    if cells.parts[0].layout != "lines":
        return ["basket_id"]
    if settings.key:
        return [cells.names[find_position(cells, name, "basket")] for name in settings.key]
    names = [plan.name for plan in plans]
    settled = [names[position] for name in ledger.settled.key if (position := position_of(name, names)) is not None]
    if settled and len(settled) == len(ledger.settled.key):
        return settled
    filled = {plan.name: cells.filled_share(plan.position) for plan in plans}
    return guess_key(filled, required=required and not settings.compares_nothing)


def _count(database: DuckDB, arrivals: list[Arrival], lines: Query) -> None:
    records = {arrival.record.file: arrival.record for arrival in arrivals}
    for row in database.rows(render("load/ledger:count_baskets", rows=lines)):
        records[row["file"]].rows, records[row["file"]].baskets = row["rows"], row["baskets"]


def _apply(
    database: DuckDB, target: TargetTable, columns: Compared, records: Query, rows: int, changes: Changes
) -> tuple[int, int]:
    """The numbers of rows added and removed."""
    table, removed = target.relation, 0
    chosen = changes.to_add if changes.to_add is not None and changes.to_add.rows < rows else None
    try:
        if changes.to_remove is not None:
            removed = database.value(
                render("load/table:delete", table=table, columns=columns, chosen=changes.to_remove)
            )
        return database.value(render("load/table:insert", table=table, records=records, chosen=chosen)), removed
    except StatementError as error:
        if "Constraint" not in error.cause:
            raise
        raise InputError(f'Table "{target.name}" refuses the rows. {error.cause} Mend the file.') from None
