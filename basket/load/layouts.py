"""Notices a file that is loaded as order lines but has another layout."""

from __future__ import annotations

import re

from basket.load.grid import Row, tidy
from basket.load.names import folded, names_a_basket, names_an_id, names_items, numbered, role_of

_MARK = re.compile(r"(?i)[01](\.0)?|true|false|[tfx?]|")
_NO_MARK = re.compile(r"(?i)0(\.0)?|false|[f?]|")


def has_padded_baskets(names: list[str], head: list[Row]) -> bool:
    """Whether columns such as Item 1 and Item 2 are filled from the left, and seldom alike in a row as answers are."""
    series = numbered(names)
    rows = [[tidy(cells[names.index(name)]) for name in series] for _, cells in head]
    filled = [list(filter(None, row)) for row in rows]
    values = [set(column) - {""} for column in zip(*rows, strict=True)]
    share_values = sum(map(len, values)) > len(set().union(*values))
    return (
        bool(values)
        and (all(map(names_items, series)) or share_values or len(series) == len(names))
        and not {role_of(name) for name in names} & {"item", "label"}
        and all(row[: len(items)] == items for row, items in zip(rows, filled, strict=True))
        and 2 * sum(len(set(items)) < len(items) for items in filled) < len(rows)
        and not any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", item) for items in filled for item in items)
    )


def other_layout(names: list[str], head: list[Row]) -> str | None:
    """The layout that the first rows fit, if they are no order lines."""
    columns = {name: [tidy(cells[position]) for _, cells in head] for position, name in enumerate(names)}
    if {role_of(name) for name in names} & {"item", "label"}:
        return None
    lists = [name for name in names if len(names) == 1 or (names_items(name) and folded(name).endswith(("s", "list")))]
    if any(3 * sum(bool(re.match(r"[^\[({].*[,;|]", cell)) for cell in columns[name]) > len(head) for name in lists):
        return "baskets"
    if len(names) == 1 and set(names[0].split()) & {word for cell in columns[names[0]] for word in cell.split()}:
        return "baskets"
    plain = [name for name in names if name and not (role_of(name) or names_an_id(name) or names_a_basket(name))]
    cells = [cell for name in plain for cell in columns[name]]
    if len(plain) > 1 and any(cells):
        mostly_none = 2 * sum(bool(_NO_MARK.fullmatch(cell)) for cell in cells) > len(cells)
        if all(_MARK.fullmatch(cell) or (mostly_none and re.fullmatch(r"\d{1,2}(\.0)?", cell)) for cell in cells):
            return "matrix"
    # The first basket was taken for a header, so its items come again below, in other columns.
    return (
        "baskets"
        if len(plain) == len(names) and any(set(columns[name]) & set(names) - {name} for name in names)
        else None
    )
