"""Finds each item's category, which a run does not store."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from basket.db.database import Column, Database
from basket.db.templates import render
from basket.errors import InputError
from basket.lines.roles import find_column
from basket.lines.source import Source, open_table
from basket.runs.runs import Run


def find_categories(database: Database, run: Run, codes: Collection[str], given: Any) -> dict[str, str]:
    def key(code: str) -> str:
        return code.strip().lower() if run.settings.get("fold_case") else code

    known = {key(code): category for code, category in _by_code(database, run, given).items()}
    categories = {code: known[key(code)] for code in codes if key(code) in known}
    if given is not None and codes and not categories:
        raise InputError(f'The first column of --categories holds no item of "{run.name}". Put the item codes first.')
    return categories


def _by_code(database: Database, run: Run, given: Any) -> dict[str, str]:
    """From the table given; else from the run's hierarchy or its lines' category column, if they are at hand."""
    if given is not None:
        source = open_table(database, given, "--categories")
        if len(source.columns) < 2:
            raise InputError(f"{source.title} has one column. --categories needs two: the item, then its category.")
        return _read_categories(database, source, *source.columns[:2])
    with suppress(InputError):  # the results may lie in a database of their own
        if run.settings.get("hierarchy"):
            return _by_code(database, run, run.settings["hierarchy"])
        if run.settings.get("table"):
            source = open_table(database, run.settings["table"], "--table")
            item = source.column(run.settings["item"], "--item")
            if category := find_column(source, "category", None, [item]):
                return _read_categories(database, source, item, category)
    return {}


def _read_categories(database: Database, source: Source, item: Column, category: Column) -> dict[str, str]:
    rows = database.rows(render("report/categories", relation=source.relation, item=item, category=category))
    return {row["item"]: row["category"] for row in rows}
