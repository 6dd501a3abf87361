"""The layout with one basket a row."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from typing import Any

from basket.errors import InputError
from basket.load.grid import Grid, Row, is_total, shown, tidy
from basket.load.header import head_of, position_of
from basket.load.names import folded, names_a_basket, role_of
from basket.load.settings import LoadSettings

log = logging.getLogger("basket")

_ITEM_HEADING = re.compile(r"(item|product|article|sku|itemlist|itemname|productname|column|col)s?\d*")
_LIST_SEPARATORS = ";|,"
_ROWS_TO_JUDGE = 50


class Baskets:
    """Reads (id, items) from each row. The id is None unless a header names a column for it."""

    def __init__(self, grid: Grid, settings: LoadSettings) -> None:
        self.grid = grid
        self._above = 0
        self._guesses = settings.skip is None and grid.names is None
        head = head_of(grid) if grid.names is None else []
        names = grid.names or self._header(head, settings)
        self._id = self._id_position(names, settings)
        self.has_ids = self._id is not None
        self._items = [n for n, name in enumerate(names) if n != self._id and _ITEM_HEADING.fullmatch(folded(name))]
        self._ignored = {n for n, name in enumerate(names) if self._items and name and n not in self._items}
        if grid.names is not None and not self._items and len(names) - self.has_ids > 1:
            raise InputError(f'{grid.title} has several columns, and none named "items". Rename the list of items.')
        if others := [names[n] for n in sorted(self._ignored - {self._id})]:
            log.info("%s: left out the columns %s, which are not items.", grid.title, ", ".join(map(shown, others)))
        self._ignored |= {self._id} if self._id is not None else set()
        self._separator = self._list_separator() if len(self._items) == 1 else None

    def _header(self, head: list[tuple[int, list[str]]], settings: LoadSettings) -> list[str]:
        while settings.skip is None and head and re.match(r"# |#$|```", head[0][1][0]):
            self._above = head.pop(0)[0]
            log.info("%s: skipped %s %d, a comment.", self.grid.title, self.grid.unit, self._above)
        for number, cells in head[:3]:
            headings = [bool(_ITEM_HEADING.fullmatch(folded(cell))) for cell in cells]
            recurs = any(set(cells) & set(below) - {""} for later, below in head if later > number)
            described = [h or not c or role_of(c) or names_a_basket(c) for h, c in zip(headings, cells, strict=True)]
            if any(headings) and not recurs and (all(described) or settings.key):
                self._above = number
                log.info("%s: %s %d is a header.", self.grid.title, self.grid.unit, number)
                return cells
        if settings.skip is None and len(head) > 2:
            self._refuse_title(head)
        return []

    def _refuse_title(self, head: list[tuple[int, list[str]]]) -> None:
        (number, cells), second = head[0], head[1][0]
        is_lone = self.grid.delimiter == " " or sum(map(bool, cells)) == 1
        stands_apart = second > number + 1 and head[2][0] == second + 1
        if is_lone and stands_apart and not any(set(cells) & set(below) - {""} for _, below in head[1:]):
            raise self.grid.fault(
                number,
                f"{shown(' '.join(cells).strip())} may be a title or a basket. Pass --skip {number} for a title, "
                "--skip 0 for a basket.",
            )

    def _id_position(self, names: list[str], settings: LoadSettings) -> int | None:
        if not settings.key:
            return next((position for position, name in enumerate(names) if names_a_basket(name)), None)
        position = position_of(settings.key[0], names)
        if position is None or len(settings.key) > 1:
            raise InputError(f"{self.grid.title}: --basket must name one column of its header, the basket's id.")
        return position

    def _list_separator(self) -> str | None:
        """What separates the items inside a cell, where one column holds them all."""
        (position,) = self._items
        rows = dict.fromkeys(_LIST_SEPARATORS, 0)
        for _, cells in self._body():
            if any(map(tidy, (cell for n, cell in enumerate(cells) if n != position and n not in self._ignored))):
                return None
            if position < len(cells) and isinstance(cells[position], str):
                for separator in rows:
                    rows[separator] += separator in cells[position]
        return next((separator for separator in rows if 2 * rows[separator] > max(rows.values())), None)

    def _body(self) -> Iterator[Row]:
        return (row for row in self.grid.rows() if row[0] > self._above)

    def __iter__(self) -> Iterator[tuple[int, str | None, list[str]]]:
        """Nothing marks a header or a column of remarks in such a file, so what looks like one is named at the end."""
        first: Row | None = None
        first_recurs, in_all, rows = False, set[str](), 0
        for number, key, items in self._baskets():
            if first is None:
                first = number, items
                of_first = frozenset(items)
            else:
                first_recurs = first_recurs or not of_first.isdisjoint(items)
                # The first row is left out of this, as it may be the column's heading.
                in_all = set(items) if rows == 1 else in_all and in_all.intersection(items)
            rows += 1
            yield number, key, items
        if first is None or rows < _ROWS_TO_JUDGE:
            return
        if not first_recurs and not self._above and self._guesses:
            log.warning(
                "%s, %s %d was loaded as a basket, but no other has %s. If it is a title or header, pass --skip %d.",
                *(self.grid.title, self.grid.unit, first[0], shown(first[1][0]), first[0]),
            )
        if in_all:
            log.warning(
                "%s: every basket after the first has %s. Check that it is an item.",
                self.grid.title,
                shown(min(in_all)),
            )

    def _baskets(self) -> Iterator[tuple[int, str | None, list[str]]]:
        for number, cells in self._body():
            key = tidy(cells[self._id]) if self._id is not None and self._id < len(cells) else None
            if self._ignored:
                cells = [cell for position, cell in enumerate(cells) if position not in self._ignored]
            if self._separator or self.grid.delimiter is None:
                cells = [item for cell in cells for item in self._unpacked(number, cell)]
            items = [item for item in map(tidy, cells) if item]
            if items and self._guesses and _is_remark(items, key):
                log.info("%s: skipped %s %d, %s.", self.grid.title, self.grid.unit, number, shown(" ".join(items)))
            elif items:
                yield number, key, items

    def _unpacked(self, number: int, cell: Any) -> list[Any]:
        if isinstance(cell, str) and self._separator:
            return list(cell.split(self._separator))
        items = cell if isinstance(cell, list) else [cell]
        if any(isinstance(item, list | dict) for item in items):
            raise self.grid.fault(number, "an item is a list or an object. Export the items as a list of codes.")
        return items


def _is_remark(items: list[str], key: str | None) -> bool:
    """Whether a row is a comment such as "# Source: till 2", the end of a code block, or totals."""
    if items[0][0] in "#`":
        return re.match(r"# [^\W\d][\w ]*:|```$", " ".join(items[:4])) is not None
    label, figures = (items[0], items[1:]) if key is None else (key, items)
    return bool(figures) and is_total(label) and all(re.fullmatch(r"[-\d.,]+", cell) for cell in figures)
