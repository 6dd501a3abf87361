"""Reads the rules, itemsets and runs of the results views."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from basket.db.templates import render
from basket.errors import InputError, did_you_mean
from basket.results.runs import Run
from basket.results.schema import Results
from basket.settings import DEFAULT_SCHEMA, Settings

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, kw_only=True)
class ReadSettings(Settings):
    name: str | None = None
    run: int | None = None
    schema: str = DEFAULT_SCHEMA
    item: tuple[str, ...] = ()  # codes or labels; a row must have them all
    sort: str | None = None
    limit: int | None = None  # None or 0: all

    def check(self) -> None:
        self.require_at_least(0, "limit")


def find_item(results: Results, run: Run, wanted: object) -> str:
    """The code of the item with that code or label; failing that, of the only one so named in another case."""
    found = results.database.rows(render("results/find_item", results=results, run=run, wanted=str(wanted)))
    if len(found) == 1 or (found and found[0]["exact"]):
        return str(found[0]["item"])
    if found:
        codes = ", ".join(f'"{row["item"]}"' for row in found)
        raise InputError(f'"{wanted}" could be any of the items {codes}. Pass one of these codes.')
    items = results.database.rows(render("results/item_names", results=results, run=run))
    hint = did_you_mean(str(wanted), (name for item in items for name in item.values() if name))
    raise InputError(f'"{run.name}" has no item "{wanted}".{hint or " The view items lists them all."}')


def read_rules(results: Results, run: Run, settings: ReadSettings) -> pa.Table:
    return _read(results, run, settings, "rules", settings.sort or "lift", ["lhs", "rhs"])


def read_itemsets(results: Results, run: Run, settings: ReadSettings) -> pa.Table:
    return _read(results, run, settings, "itemsets", settings.sort or "count", ["items"])


def read_runs(results: Results, name: str | None) -> pa.Table:
    return results.database.arrow(render("results/read_runs", results=results, name=name))


def _read(results: Results, run: Run, settings: ReadSettings, view: str, sort: str, sides: list[str]) -> pa.Table:
    table = results.table(f"{view}_history")
    measures = [c.name for c in results.database.columns(table) if c.family in ("integer", "float", "decimal")]
    if sort not in measures:
        hint = did_you_mean(sort, measures) or f" Pass one of {', '.join(measures)}."
        raise InputError(f'--sort: {view} have no measure "{sort}".{hint}')
    items = [find_item(results, run, item) for item in settings.item]
    values = {"sort": sort, "sides": sides, "items": items, "limit": settings.limit}
    return results.database.arrow(render("results/read_sorted", table=table, run=run, **values))
