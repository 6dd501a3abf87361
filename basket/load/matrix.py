"""The layout with a row for each basket and a column for each item."""

from __future__ import annotations

import logging
import re
import unicodedata
from collections.abc import Iterator
from itertools import compress, islice
from typing import Any

from basket.errors import InputError, did_you_mean
from basket.load.grid import HEAD_ROWS, Grid, is_blank, is_total, shown, tidy
from basket.load.header import body, find_header, position_of
from basket.load.names import names_a_basket, names_an_id, role_of
from basket.load.settings import LoadSettings

log = logging.getLogger("basket")

_YES = {"true", "t", "yes", "y", "x", "wahr", "vrai", "verdadero", "✓", "✔"}
_NO = {"", "false", "f", "no", "n", "falsch", "faux", "falso", "?", "-", "na", "n/a", "nan", "null"}
_COUNT = re.compile(r"(?P<sign>[-−]?)(?P<digits>\d+([.,]\d+)*)(e[-+]?\d+)?")
_WITH_UNIT = re.compile(r"[$€£¥] ?[01]|[01] ?[^\d\s]{1,4}")
_MOST_REMEMBERED = 100_000


class Marks(dict[Any, bool]):
    """Whether a cell says that the item was bought. Raises KeyError for a cell that says neither."""

    def __missing__(self, cell: Any) -> bool:
        text = unicodedata.normalize("NFKC", tidy(cell)).casefold()
        if count := _COUNT.fullmatch(text):
            bought = not count["sign"] and bool(count["digits"].strip("0.,"))
        elif text in _YES or text in _NO:
            bought = text in _YES
        else:
            raise KeyError(cell)
        if len(self) < _MOST_REMEMBERED:
            self[cell] = bought
        return bought

    def reads(self, cell: Any) -> bool:
        try:
            self[cell]
        except (KeyError, TypeError):
            return False
        return True


class Matrix:
    """Reads (id, items) from each row. The id is None unless a column holds ids."""

    def __init__(self, grid: Grid, settings: LoadSettings) -> None:
        self.grid = grid
        self._header = find_header(grid, settings)
        self._marks = Marks()
        names = self._header.names
        rows = (cells for _, cells in body(grid, self._header) if not is_blank(cells) and not is_total(cells[0]))
        head = list(islice(rows, max(20, min(HEAD_ROWS, 500_000 // len(names)))))
        values = [[text for cells in head if (text := tidy(cells[position]))] for position in range(len(names))]
        self._id = self._id_position(values, len(head), settings)
        self.has_ids = self._id is not None
        self._is_item = [n != self._id and self._holds_marks(name, values[n]) for n, name in enumerate(names)]
        if not any(self._is_item):
            raise InputError(f"{grid.title} has no column of 0 and 1. Pass --layout lines or --layout baskets.")
        if others := [name for n, name in enumerate(names) if not self._is_item[n] and n != self._id and values[n]]:
            log.info("%s: left out the columns %s, which are not items.", grid.title, ", ".join(map(shown, others)))

    def _id_position(self, values: list[list[str]], rows: int, settings: LoadSettings) -> int | None:
        names = self._header.names
        if settings.key:
            position = position_of(settings.key[0], names)
            if position is None or len(settings.key) > 1:
                hint = did_you_mean(settings.key[0], names)
                raise InputError(f"{self.grid.title}: --basket must name one column, the basket's id.{hint}")
            return position
        for position, name in enumerate(names):
            # A shop may sell a "ticket", but its column repeats 0 and 1.
            if names_a_basket(name) and len(set(values[position])) > min(2, rows - 1):
                return position
        first = values[0]
        is_named_so = not names[0] or names[0] == "Unnamed: 0" or names_an_id(names[0])
        if len(set(first)) == rows and (is_named_so or rows >= 5 or not any(map(self._marks.reads, first))):
            if not is_named_so and rows:
                log.info('%s: took column "%s" for the ids of the baskets.', self.grid.title, names[0])
            return 0 if rows else None
        return None

    def _holds_marks(self, name: str, values: list[str]) -> bool:
        if not name and values:
            raise InputError(f"{self.grid.title} has a column with values but no name. Name its item in the header.")
        if is_total(name) and not set(values) <= {"0", "1"}:
            return False
        if (role_of(name) or names_an_id(name)) and any(len(value) > 1 and value[0].isdigit() for value in values):
            return all(value in ("0.0", "1.0") for value in values)
        # Counts with a unit are a fault to report, not a column of text to leave out.
        has_counts = any(self._marks.reads(value) or _WITH_UNIT.fullmatch(value) for value in values)
        return bool(name) and (not values or has_counts)

    def __iter__(self) -> Iterator[tuple[int, str | None, list[str]]]:
        names = list(compress(self._header.names, self._is_item))
        for number, cells in body(self.grid, self._header):
            if is_total(cells[0]) or (tidy(cells[-1]) == self._header.names[-1] and not self._marks.reads(cells[-1])):
                log.info("%s: skipped %s %d, %s.", self.grid.title, self.grid.unit, number, shown(tidy(cells[0])))
                continue
            try:
                items = list(compress(names, map(self._marks.__getitem__, compress(cells, self._is_item))))
            except (KeyError, TypeError):
                pairs = zip(names, compress(cells, self._is_item), strict=True)
                name, cell = next(pair for pair in pairs if not self._marks.reads(pair[1]))
                raise self.grid.fault(
                    number,
                    f'{shown(tidy(cell))} in column "{name}" is not 0, 1, true, false or a count. Mend the cell.',
                ) from None
            if items:
                yield number, None if self._id is None else tidy(cells[self._id]), items
