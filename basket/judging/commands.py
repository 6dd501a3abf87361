"""`basket rules`, `itemsets`, `substitutes`, `groups` and `runs`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basket.db.connect import Target, open_database, require_results_engine
from basket.judging.reading import read_groups, read_rules, read_substitutes
from basket.runs.reading import ReadSettings, read_itemsets, read_runs
from basket.runs.runs import find_run, open_results

if TYPE_CHECKING:
    import pyarrow as pa


def rules(target: Target, settings: ReadSettings) -> pa.Table:
    with open_results(target, settings.schema) as results:
        return read_rules(results, find_run(results, "mine", settings.name, settings.run), settings)


def itemsets(target: Target, settings: ReadSettings) -> pa.Table:
    with open_results(target, settings.schema) as results:
        return read_itemsets(results, find_run(results, "mine", settings.name, settings.run), settings)


def substitutes(target: Target, settings: ReadSettings) -> pa.Table:
    with open_results(target, settings.schema) as results:
        return read_substitutes(results, find_run(results, "mine", settings.name, settings.run), settings)


def groups(target: Target, settings: ReadSettings) -> pa.Table:
    with open_results(target, settings.schema) as results:
        return read_groups(results, find_run(results, "mine", settings.name, settings.run), settings)


def runs(target: Target, name: str | None, schema: str) -> pa.Table:
    with open_results(target, schema) as results:
        return read_runs(results, name)


def select(target: Target, query: str) -> pa.Table:
    require_results_engine(target)
    with open_database(target, "read") as database:
        database.check_one_select(query, "The query")
        return database.arrow(query)
