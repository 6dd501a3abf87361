"""Finds the places, other than the map, where a run could show customer ids."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping

from basket.errors import InputError
from basket.lines.conventions import is_conventional
from basket.runs.runs import Run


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


def customer_items(run: Run, columns: set[str], codes: Collection[str] = ()) -> str | None:
    """The customer column that some of the run's items come from. A yes-or-no attribute "member" is none."""
    attributes = run.settings.get("attribute", [])
    for column in filter(None, [run.settings.get("item"), run.settings.get("label"), *attributes]):
        values = sum(code.casefold().startswith(f"{column.casefold()}=") for code in codes)
        if column.casefold() in columns or _may_hold_ids(column, values):
            return str(column)
    return None


def customer_feature(levels: Mapping[str, list[str]]) -> str | None:
    return next((feature for feature, own in levels.items() if _may_hold_ids(feature, len(own))), None)


def refuse_ids(run: Run, column: str | None) -> None:
    if column is not None:
        raise InputError(
            f'The results "{run.name}" use the column "{column}", so the report could name customers. '
            f"Pass --customer-ids to allow that, or {run.kind} again without that column."
        )


def _may_hold_ids(column: str, values: int) -> bool:
    return is_conventional(column, "customer") and values not in (1, 2)
