"""Writes the typed rows to the table, and their files to its ledger."""

from __future__ import annotations

from collections import Counter

from basket.db.templates import all_rows, render
from basket.errors import InputError, StatementError
from basket.load.cells import Cells, sql
from basket.load.columns import Plan, find_position
from basket.load.compare import Comparison
from basket.load.fitting import make_room, require_columns
from basket.load.header import position_of
from basket.load.key import Compared, guess_key, status_columns
from basket.load.ledger import Ledger
from basket.load.settings import LoadSettings


def store(ledger: Ledger, cells: Cells, plans: list[Plan], settings: LoadSettings) -> Counter[str]:
    """Call inside a transaction. Counts the rows read, loaded and removed, and the baskets of each outcome."""
    arrivals = {part.arrival.record.file: part.arrival for part in cells.parts}
    database, target, settled, table = cells.database, ledger.target, ledger.settled, ledger.target.relation
    typed = sql("typed", cells=cells.relation, plans=plans, first_file=min(arrivals))
    is_alone = not target.columns and len(arrivals) == 1
    key = _key(cells, plans, ledger, settings, required=not is_alone)
    require_columns(target, cells, plans, settled)
    work = None if is_alone else database.materialize(all_rows(typed))
    if work is not None and target.columns:
        stored_as = {name: c.name for name, c in make_room(target, cells, plans, work, settled, settings).items()}
    else:
        rows = database.value(render("load/table:create", table=table, incoming=work or typed, is_empty=not is_alone))
        stored_as = {plan.name: plan.name for plan in plans}
    columns, key = database.columns(table), [stored_as[name] for name in key]
    sources = {stored: name for name, stored in stored_as.items()}
    records = render("load/table:as_stored", incoming=work, columns=columns, sources=sources)
    if settings.status:
        settled.stated_status = [stored_as[cells.names[find_position(cells, n, "status")]] for n in settings.status]
    status = status_columns(database, [table] if is_alone else [table, records], [c.name for c in columns])
    status = {name: status.get(name, []) for name in (*status, *settled.stated_status) if name not in key}
    in_all = {stored_as[plan.name] for plan in plans if cells.is_in_all(plan.position)}
    ledger.open(columns, key, status, in_all & {column.name for column in target.columns or columns})
    if work is None:
        record = cells.parts[0].arrival.record
        ledger.add_lines(ledger.table_lines(record.file))
        record.rows, record.baskets = rows, database.value(render("load/ledger:count_baskets", recorded=ledger.lines))
        return Counter(read=rows, loaded=rows)

    has_no_key = settings.has_no_key and not cells.parts[0].is_numbered
    compared = Compared.of(columns, [] if has_no_key else key, status, settled)
    try:
        return Comparison(database, ledger, compared, records, arrivals, settings).append(columns)
    except StatementError as error:
        if "Constraint" not in error.cause:
            raise
        raise InputError(f'Table "{target.name}" refuses the rows. {error.cause} Mend the file.') from None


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
    return guess_key(filled, required=required and not settings.has_no_key)
