"""Reads the itemsets and runs of the results views, and any view of a mining run in order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from basket.db.database import Column
from basket.db.quoting import Sql
from basket.db.templates import render
from basket.errors import InputError, did_you_mean
from basket.runs.runs import Run, current_run
from basket.runs.schema import Results
from basket.settings import DEFAULT_SCHEMA, Settings

if TYPE_CHECKING:
    import pyarrow as pa

ITEMSET_KINDS = {"closed": "closed", "maximal": "maximal", "generators": "generator"}


@dataclass(frozen=True, kw_only=True)
class ReadSettings(Settings):
    name: str | None = None
    run: int | None = None
    schema: str = DEFAULT_SCHEMA
    item: tuple[str, ...] = ()  # codes or labels; a row must have them all
    sort: str | None = None
    limit: int | None = None  # None or 0: all
    all: bool = False  # rules: not only the short list
    measure: tuple[str, ...] = ()  # rules: further columns, or "all"
    only: str | None = None  # itemsets
    group: str | None = None  # groups
    show: str = "differences"  # groups

    def check(self) -> None:
        self.require_at_least(0, "limit")
        self.require_one_of("only", *ITEMSET_KINDS)
        self.require_one_of("show", "differences", "rules")


@dataclass(frozen=True)
class Read:
    """Which rows and columns of a view to read. `sides` are its columns of items."""

    view: Sql
    columns: list[str]
    sort: str
    sides: tuple[str, ...]
    equal: dict[str, object] = field(default_factory=dict)
    lists: bool = True  # whether the sides are lists
    ties: tuple[str, ...] = ()
    ascending: bool = False
    improvements: Sql | None = None  # views to join
    explanations: Sql | None = None


def find_item(results: Results, run: Run, wanted: object) -> str:
    """The code of the item with that code or label; failing that, of the only one so named in another case."""
    found = results.database.rows(render("runs/find_item", results=results, run=run, wanted=str(wanted)))
    if len(found) == 1 or (found and found[0]["exact"]):
        return str(found[0]["item"])
    if found:
        codes = ", ".join(f'"{row["item"]}"' for row in found)
        raise InputError(f'"{wanted}" could be any of the items {codes}. Pass one of these codes.')
    items = results.database.rows(render("runs/item_names", results=results, run=run))
    hint = did_you_mean(str(wanted), (name for item in items for name in item.values() if name))
    raise InputError(f'"{run.name}" has no item "{wanted}".{hint or " The view items lists them all."}')


def read_itemsets(results: Results, run: Run, settings: ReadSettings) -> pa.Table:
    view = whole_run_view(results, run, "itemset_kinds") if settings.only else results.table("itemsets_history")
    equal: dict[str, object] = {ITEMSET_KINDS[settings.only]: True} if settings.only else {}
    columns = results.database.columns(view)
    sort = check_measure("--sort", settings.sort or "count", columns)
    return read_sorted(results, run, settings, Read(view, [c.name for c in columns], sort, ("items",), equal))


def read_runs(results: Results, name: str | None) -> pa.Table:
    return results.database.arrow(render("runs/read_runs", results=results, name=name))


def whole_run_view(results: Results, run: Run, view: str) -> Sql:
    """A view that computes all its runs at once, in its cheaper form if that holds this run."""
    is_current = current_run(results, run.kind, run.name) == run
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
    items = [find_item(results, run, item) for item in settings.item]
    ascending = read.ascending or read.sort == "rank" or read.sort.endswith("p_value")
    values = {"items": items, "ascending": ascending, "limit": settings.limit}
    return results.database.arrow(render("runs/read_sorted", read=read, run=run, **values))
