"""What every feature's reader shares: opening a run, and reading one of its views in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from basket.db.connect import Target, open_database, require_results_engine
from basket.db.database import Column
from basket.db.quoting import Sql
from basket.db.templates import Query, render
from basket.errors import InputError, did_you_mean
from basket.runs.kinds import Kind
from basket.runs.runs import Run, current_run, find_run, kind_of, open_results
from basket.runs.schema import Results
from basket.runs.settings import ReadSettings, RunsSettings
from basket.runs.summaries import SummaryT
from basket.settings import ChosenRun

if TYPE_CHECKING:
    import pyarrow as pa

SIDES = ("lhs", "rhs")
CODES_SHOWN = 20


@dataclass(frozen=True)
class Read:
    """Which rows and columns of a view to read. `sides` are its columns of items."""

    view: Query
    columns: list[str]
    sort: str
    sides: tuple[str, ...]
    equal: dict[str, object] = field(default_factory=dict)
    lists: bool = True  # whether the sides are lists
    ties: tuple[str, ...] = ()
    ascending: bool = False
    condition: Query | None = None
    trusted_first: bool = False
    variants_last: bool = False
    least_count: int = 0  # rows with a lower count come last


def find_item(results: Results, run: Run, wanted: object) -> str:
    """The one item that `find_items` gives."""
    codes = find_items(results, run, wanted)
    if len(codes) > 1:
        raise _ambiguous(wanted, codes)
    return codes[0]


def find_items(results: Results, run: Run, wanted: object) -> list[str]:
    """The code of the item with that code or label, or else of the only one so named in another case.

    Failing that, the codes of all that fit it as a pattern, such as *bread*.
    """
    values = {"results": results.tables, "run_id": run.run_id, "wanted": str(wanted)}
    found = results.database.rows(render("runs/items:matching", **values))
    if len(found) == 1 or (found and found[0]["exact"]):
        return [found[0]["item"]]
    if found:
        raise _ambiguous(wanted, [row["item"] for row in found])
    if "*" in str(wanted) and (found := results.database.rows(render("runs/items:fitting", **values))):
        return [row["item"] for row in found]
    items = results.database.rows(render("runs/items:commonest", results=results.tables, run_id=run.run_id))
    hint = did_you_mean(str(wanted), (name for item in items for name in item.values() if name))
    raise InputError(f'"{run.name}" has no item "{wanted}".{hint or " The view items lists them all."}')


def _ambiguous(wanted: object, codes: list[str]) -> InputError:
    listed = ", ".join(f'"{code}"' for code in codes[:CODES_SHOWN])
    more = f" and {len(codes) - CODES_SHOWN:,} more" * (len(codes) > CODES_SHOWN)
    return InputError(f'"{wanted}" could be any of the items {listed}{more}. Pass one of these codes.')


@contextmanager
def open_run(target: Target, kind: Kind[SummaryT], chosen: ChosenRun) -> Iterator[tuple[Results, Run[SummaryT]]]:
    with open_results(target, chosen.schema) as results:
        yield results, find_run(results, kind, chosen.name, chosen.run)


def runs(target: Target, settings: RunsSettings) -> pa.Table:
    with open_results(target, settings.schema) as results:
        return results.database.arrow(render("runs/runs:listed", results=results.tables, name=settings.name))


def select(target: Target, query: str) -> pa.Table:
    require_results_engine(target)
    with open_database(target, "read") as database:
        database.check_one_select(query, "The query")
        return database.arrow(query)


def whole_run_view(results: Results, run: Run, view: str) -> Sql:
    """A view that computes all its runs at once, in its cheaper form if that holds this run."""
    is_current = current_run(results, kind_of(run), run.name) == run
    return results.table(view if is_current else f"{view}_history")


def measures_of(columns: Iterable[Column]) -> list[str]:
    return [c.name for c in columns if c.family in ("integer", "float", "decimal") and c.name != "run_id"]


def measure_name(typed: str) -> str:
    return typed.lower().replace("-", "_")


def check_measure(flag: str, wanted: str, columns: Iterable[Column]) -> str:
    measures = measures_of(columns)
    measure = measure_name(wanted)
    if measure not in measures:
        hint = did_you_mean(measure, measures) or f" Pass one of {', '.join(measures)}."
        raise InputError(f'{flag}: there is no measure "{wanted}".{hint}')
    return measure


def read_sorted(results: Results, run: Run, settings: ReadSettings, read: Read) -> pa.Table:
    items = [find_items(results, run, item) for item in settings.item]
    if items and len(read.sides) == 1 and not read.lists:  # a row is one item, so it can only be any of them
        items = [[code for codes in items for code in codes]]
    conditions = [_sql("equals", column=column, value=value) for column, value in read.equal.items()]
    conditions += [_sql("any_of", conditions=[_holds(read, side, codes) for side in read.sides]) for codes in items]
    conditions += [read.condition] if read.condition else []
    values = {"view": read.view, "columns": read.columns, "run_id": run.run_id, "limit": settings.limit}
    return results.database.arrow(_sql("rows", conditions=conditions, order=_order(read), **values))


def _holds(read: Read, side: str, codes: list[str]) -> Query:
    if read.lists and len(codes) == 1:
        return _sql("list_has", column=side, code=codes[0])
    return _sql("list_has_any" if read.lists else "is_among", column=side, codes=codes)


def _order(read: Read) -> list[Query]:
    ascending = read.ascending or read.sort == "rank" or read.sort.endswith("p_value")
    order = [_sql("trusted_first")] if read.trusted_first else []
    order += [_sql("lowest_first", column="relation")] if read.variants_last else []  # "complement" sorts first
    order += [_sql("rare_last", least_count=read.least_count)] if read.least_count else []
    order.append(_sql("lowest_first" if ascending else "highest_first", column=read.sort))
    order.append(_sql("highest_first", column="count"))
    return order + [_sql("lowest_first", column=column) for column in read.sides + read.ties]


def _sql(macro: str, **values: object) -> Query:
    return render(f"runs/read_sorted:{macro}", **values)
