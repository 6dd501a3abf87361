"""Chooses the columns by which baskets are told apart and compared."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from basket.db.database import Column
from basket.errors import InputError
from basket.lines.conventions import candidates
from basket.lines.source import quoted_names
from basket.load.names import NUMBER_ROLES, folded, names_an_id

_LINE_ID = re.compile("line|item|position")
_PROGRESS = re.compile("status|state|stage|updated|modified|fulfil|ship|deliver|track|paid|refund|cancel")


@dataclass(frozen=True)
class Compared:
    """The table's columns by their part in a comparison; see sql/load/digests.sql."""

    key: list[Column]
    sale: list[Column]  # what was sold, when, where and for how much
    others: list[Column]  # such as a status, which a later export may change freely
    item: list[Column]
    store: list[Column]
    time: list[Column]

    @classmethod
    def of(cls, columns: Sequence[Column], key: Sequence[str], settled_sale: Collection[str]) -> Compared:
        by_name = {column.name: column for column in columns}
        item = [*candidates("item", by_name), *(c.name for c in columns if c.type.endswith("]"))]
        item += candidates("label", by_name) if item else []
        store, times = candidates("store", by_name), candidates("time", by_name)
        time = [name for name in times if by_name[name].type != "TIME"][:1]
        if settled_sale and all(name in by_name for name in settled_sale):
            sale = set(settled_sale)
        elif item:
            figures = [name for role in NUMBER_ROLES for name in candidates(role, by_name)]
            sale = {
                *(*item, *store, *time, *key),
                *(figures or (c.name for c in columns if c.family in ("integer", "decimal", "float"))),
                *(
                    c.name
                    for c in columns
                    if c.type == "TIME" or (names_an_id(c.name) and _LINE_ID.search(folded(c.name)))
                ),
            }
        else:
            sale = {name for name in by_name if not _PROGRESS.search(folded(name))}
        return cls(
            [by_name[name] for name in key],
            [column for column in columns if column.name in sale],
            [column for column in columns if column.name not in sale],
            *([by_name[name] for name in names] for names in (item, store, time)),
        )


def guess_key(filled: Mapping[str, float], *, required: bool) -> list[str]:
    """The column that is named like a basket id and has values. `filled` is each column's share of cells with one."""
    usable = [name for name, share in filled.items() if share >= 0.5]
    best = [name for name in candidates("basket", filled) if name in usable]
    fits = best or candidates("basket", usable) or [name for name in usable if folded(name) == "id"]
    if len(fits) != 1 and required:
        raise InputError(
            "To load no sale twice, basket load needs the basket key. Pass one of "
            f"{quoted_names(fits or list(filled))} with --basket, or --basket none if no sale is in two files."
        )
    return fits if len(fits) == 1 else []
