"""The layout with one basket a row."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from basket.errors import InputError
from basket.load.grid import HEAD_ROWS, Grid, Row, is_blank, is_total, shown, tidy
from basket.load.header import head_of, position_of
from basket.load.lists import LIST, listed_items
from basket.load.names import names_a_basket, names_items, numbered, role_of
from basket.load.settings import LoadSettings

log = logging.getLogger("basket")

_LIST_SEPARATORS = ";|,"
_SERIAL = re.compile(r"(\D{0,12})\d+")
_DAY = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}( [\d:]+)?")
_ROWS_TO_JUDGE = 50
_FEW_ROWS = 5


class Baskets:
    """Reads (id, items) from each row. The id is None unless a column holds ids."""

    def __init__(self, grid: Grid, settings: LoadSettings) -> None:
        self.grid = grid
        self._above = 0
        self._guesses = settings.skip is None and grid.names is None
        names = grid.names or self._header(head_of(grid), settings)
        self._id = self._id_position(names, settings)
        head = [cells for _, cells in islice((row for row in self._body() if not is_blank(row[1])), HEAD_ROWS)]
        lists = _list_columns(head)
        self._has_lists = bool(lists)
        if self._id in lists and not settings.key:
            self._id = None  # a column named "basket" may be the basket itself
        series = numbered(names)
        items = [n for n, name in enumerate(names) if n != self._id and (names_items(name) or name in series)]
        items = [n for n in items if n in lists] or (lists if len(lists) == 1 else items)
        if grid.names is not None and not items and len(names) - (self._id is not None) > 1:
            raise InputError(f'{grid.title} has several columns, and none named "items". Rename the list of items.')
        self._ignored = {n for n, name in enumerate(names) if items and (name or n < items[0]) and n not in items}
        if lists and not names:
            self._ignored = set(range(lists[0]))
        if others := [names[n] for n in sorted(self._ignored - {self._id}) if names and names[n]]:
            log.info("%s: left out the columns %s, which are not items.", grid.title, ", ".join(map(shown, others)))
        self._ignored |= {self._id} if self._id is not None else set()
        texts = [list(map(tidy, cells)) for cells in head if not is_total(cells[0])]
        if not settings.key and not lists:
            self._set_aside_leading_cells(texts, names, settings)
            self._require_one_row_a_basket(texts, names, settings)
        self.has_ids = self._id is not None
        self._separator = None if lists else self._list_separator()

    def _header(self, head: list[tuple[int, list[str]]], settings: LoadSettings) -> list[str]:
        while settings.skip is None and head and re.match(r"# |#$|```", head[0][1][0]):
            self._above = head.pop(0)[0]
            log.info("%s: skipped %s %d, a comment.", self.grid.title, self.grid.unit, self._above)
        for number, cells in head[:3]:
            below = [row for later, row in head if later > number]
            recurs = any(set(cells) & set(row) - {""} for row in below)
            described = all(
                not c or names_items(c) or role_of(c) or names_a_basket(c) or c == "Unnamed: 0" for c in cells
            )
            is_named = any(map(names_items, cells)) and (described or settings.key)
            # Among items such as P7, the cells P1 and P2 are a basket.
            stems = {name.rstrip("0123456789") for name in numbered(cells)}
            is_series = stems and not any(cell.rstrip("0123456789") in stems for row in below for cell in row)
            heads_counts = (
                not cells[0].isdigit()
                and len(below) > 1
                and all(row[0] == str(sum(map(bool, row[1:]))) for row in below)
            )
            is_named = (is_named or is_series or heads_counts) and not recurs
            # pandas names the columns 0, 1, 2.
            numbers = cells[not cells[0] :]
            is_numbered = len(numbers) > 1 and _count_up(numbers) and _are_words([row[1:] for row in below])
            heads_lists = (
                bool(below) and not any(map(_is_list, cells)) and all(any(map(_is_list, row)) for row in below)
            )
            if is_named or is_numbered or (heads_lists and len(cells) == len(below[0])):
                self._above = number
                log.info("%s: %s %d is a header.", self.grid.title, self.grid.unit, number)
                return [cell and f"item {cell}" for cell in cells] if is_numbered else cells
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

    def _set_aside_leading_cells(self, rows: list[list[str]], names: list[str], settings: LoadSettings) -> None:
        """Leave out the first columns while they count the items, or number, name or date the rows."""
        for position in range(min(map(len, rows), default=0)):
            firsts = [cells[position] for cells in rows]
            rests = [
                [c for n, c in enumerate(cells) if c and n > position and n not in self._ignored] for cells in rows
            ]
            kind = _kind_of_leading(firsts, rests, is_headed=len(names) > position + 1)
            if position in self._ignored and (position != self._id or kind != "counts"):
                continue
            if kind == "other numbers" and not names and settings.skip != 0:
                raise InputError(
                    f"{self.grid.title}: every row starts with a number, such as {firsts[0]}, and its items are words. "
                    "If the numbers are basket ids, add the header order_id,items. If they are items, pass --skip 0."
                )
            if kind in (None, "other numbers"):
                return
            log.info("%s: column %d holds %s, not items.", self.grid.title, position + 1, kind)
            self._ignored.add(position)
            if kind == "ids" and self._id is None:
                self._id = position
            elif position == self._id:
                self._id = None

    def _require_one_row_a_basket(self, rows: list[list[str]], names: list[str], settings: LoadSettings) -> None:
        if self._id is None or all(sum(map(bool, self._item_cells(cells))) < 2 for cells in rows):
            return
        ids = [cells[self._id] for cells in rows if self._id < len(cells) and cells[self._id]]
        if len(set(ids)) >= 0.9 * len(ids):
            return
        if not settings.has_no_key:
            name = names[self._id]
            raise InputError(
                f'{self.grid.title}: its first {len(ids):,} rows share {len(set(ids)):,} values of "{name}". Pass '
                f'--basket none if each row is a basket, or --basket "{name}" if the rows with one value are.'
            )
        self._id = None

    def _list_separator(self) -> str | None:
        """What separates the items inside a cell, where one cell of each row holds them all."""
        rows = dict.fromkeys(_LIST_SEPARATORS, 0)
        for _, cells in self._body():
            filled = [cell for cell in self._item_cells(cells) if tidy(cell)]
            if len(filled) > 1:
                return None
            for separator in rows:
                rows[separator] += any(isinstance(cell, str) and separator in cell for cell in filled)
        return next((separator for separator in rows if 2 * rows[separator] > max(rows.values())), None)

    def _body(self) -> Iterator[Row]:
        return (row for row in self.grid.rows() if row[0] > self._above)

    def _item_cells(self, cells: list[Any]) -> list[Any]:
        return [cell for n, cell in enumerate(cells) if n not in self._ignored] if self._ignored else cells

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
            label = tidy(cells[0]) if self._ignored and cells else key
            cells = self._item_cells(cells)
            if self._separator or self._has_lists or self.grid.delimiter is None:
                cells = [item for cell in cells for item in self._unpacked(number, cell)]
            items = [item for item in map(tidy, cells) if item]
            if items and self._guesses and _is_remark(items, label):
                log.info("%s: skipped %s %d, %s.", self.grid.title, self.grid.unit, number, shown(" ".join(items)))
            elif items:
                yield number, key, items

    def _unpacked(self, number: int, cell: Any) -> list[Any]:
        if isinstance(cell, str) and self._separator:
            return list(cell.split(self._separator))
        if isinstance(cell, str) and self._has_lists and (listed := listed_items(cell)) is not None:
            cell = listed
        items = cell if isinstance(cell, list) else [cell]
        if any(isinstance(item, list | dict) for item in items):
            raise self.grid.fault(number, "an item is a list or an object. Export the items as a list of codes.")
        return items


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list) or (isinstance(cell, str) and LIST.fullmatch(cell.strip()) is not None)


def _list_columns(rows: list[list[Any]]) -> list[int]:
    filled = ([cells[n] for cells in rows if tidy(cells[n])] for n in range(min(map(len, rows), default=0)))
    return [position for position, cells in enumerate(filled) if cells and all(map(_is_list, cells))]


def _count_up(cells: list[str]) -> bool:
    return any(cells == [str(n) for n in range(start, start + len(cells))] for start in (0, 1))


def _are_words(rows: list[list[str]]) -> bool:
    """Whether there are cells, and nine in ten are no numbers."""
    cells = [cell for cells in rows for cell in cells if cell]
    return 10 * sum(map(str.isdigit, cells)) < len(cells)


def _kind_of_leading(firsts: list[str], rests: list[list[str]], *, is_headed: bool) -> str | None:
    """What the first cells of the rows are, if they are no items."""
    if not any(rests):
        return None
    are_words, are_many = _are_words(rests), len(firsts) >= _FEW_ROWS
    is_plain = are_many or (are_words and (is_headed or len(firsts) > 1))
    if firsts == [str(len(rest)) for rest in rests] and (are_words or (are_many and len(set(firsts)) > 1)):
        return "counts"
    if is_plain and _count_up(firsts) and (are_words or len(firsts) >= _ROWS_TO_JUDGE):
        return "row numbers"
    if all(map(_DAY.fullmatch, firsts)) and not any(_DAY.fullmatch(cell) for rest in rests for cell in rest):
        return "dates"
    prefixes = {serial[1] if (serial := _SERIAL.fullmatch(first)) else None for first in firsts}
    if len(firsts) < 2 or len(prefixes) > 1 or None in prefixes or not are_words:
        return None
    if any((serial := _SERIAL.fullmatch(cell)) and serial[1] in prefixes - {""} for rest in rests for cell in rest):
        return None
    if len(set(firsts)) == len(firsts):
        return "ids"
    return "other numbers" if prefixes == {""} else None


def _is_remark(items: list[str], label: str | None) -> bool:
    """Whether a row is a comment such as "# Source: till 2", the end of a code block, or totals."""
    if items[0][0] in "#`":
        return re.match(r"# [^\W\d][\w ]*:|```$", " ".join(items[:4])) is not None
    label, figures = (items[0], items[1:]) if label is None else (label, items)
    return bool(figures) and is_total(label) and all(re.fullmatch(r"[-\d.,]+", cell) for cell in figures)
