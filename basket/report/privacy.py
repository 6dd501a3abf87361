"""Finds the places, other than the map, where a run could show customer ids."""

from __future__ import annotations

import re
from collections.abc import Iterable

from basket.errors import InputError
from basket.results.runs import Run
from basket.sources.conventions import is_conventional


def customer_columns(runs: Iterable[Run]) -> set[str]:
    """Those that the runs name, in lower case."""
    names = (
        name
        for run in runs
        for name in (
            run.settings.get("customer"),
            run.settings.get("id"),
            run.summary.get("columns", {}).get("customer"),
        )
    )
    return {name.casefold() for name in names if name and name != "none"}


def names_customers(sql: str, columns: set[str]) -> bool:
    named = any(re.search(rf"(?<!\w){re.escape(column)}(?!\w)", sql.casefold()) for column in columns)
    phrases = re.findall(r"\w+", sql) + re.findall(r'"([^"]+)"', sql)
    return named or any(is_conventional(phrase, "customer") for phrase in phrases)


def refuse_customers_as_items(run: Run, columns: set[str]) -> None:
    for column in filter(
        None, [run.settings.get("item"), run.settings.get("label"), *run.settings.get("attribute", [])]
    ):
        if column.casefold() in columns or is_conventional(column, "customer"):
            raise InputError(
                f'The items of "{run.name}" come from "{column}", so its rules name customers. '
                "Pass --customer-ids to show them, or mine without that column."
            )
