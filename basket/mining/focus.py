"""--lhs, --rhs and --exclude: which items they name, and the baskets that --rhs narrows the search to."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Annotated

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import Columns, WorkTable
from basket.errors import InputError, did_you_mean
from basket.mining.baskets import Baskets, some_baskets
from basket.mining.settings import RuleShape

log = logging.getLogger("basket")


@dataclass(frozen=True)
class NamedItems:
    """`lhs`, `rhs` and `exclude` say whether that flag was given, even if it names no item of these baskets."""

    table: Annotated[WorkTable | None, Columns("flag", "name", "id")] = None
    lhs: bool = False
    rhs: bool = False
    exclude: bool = False


def name_items(database: Database, baskets: Baskets, settings: RuleShape, *, must_exist: bool = True) -> NamedItems:
    names = [(flag, str(name)) for flag in ("lhs", "rhs", "exclude") for name in getattr(settings, flag)]
    if not names:
        return NamedItems()
    values = {
        "given": render("mining/focus:given", names=names),
        "items": baskets.items,
        "ancestors": baskets.codes.ancestors,
    }
    table = database.materialize(render("mining/named_items", **values))
    named = NamedItems(table, bool(settings.lhs), bool(settings.rhs), bool(settings.exclude))
    found = {row["name"] for row in database.rows(render("mining/focus:matches", named=named))}
    for flag, name in names:
        if baskets.count and name not in found:
            hint = nearest_items(database, baskets, name)
            advice = (
                ' Pass a code, a label or a pattern such as "*bread*"; with --hierarchy, a category; with '
                "--attribute, column=value."
            )
            absent = f'--{flag}: no basket has an item "{name}".'
            if must_exist:
                raise InputError(absent + (hint or advice))
            log.warning("%s%s", absent, hint)
    return named


def nearest_items(database: Database, baskets: Baskets, name: str) -> str:
    """`did_you_mean`, among the codes and labels."""
    items = database.rows(render("mining/focus:item_names", items=baskets.items))
    return did_you_mean(name, (known for item in items for known in item.values() if known))


def baskets_with_rhs(database: Database, baskets: Baskets, named: NamedItems) -> Baskets:
    table = database.materialize(render("mining/focus:rhs_baskets", named=named, baskets=baskets.table), numbered=True)
    return some_baskets(database, baskets, table)
