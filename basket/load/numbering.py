"""Numbers the baskets of files that have no ids. A file that the table knows gets the numbers that it had."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count, islice

import pyarrow as pa

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.errors import InputError
from basket.load.arrivals import Arrival
from basket.load.ledger import Ledger
from basket.load.settings import LoadSettings

_OPENING_BASKETS = 20
_FEW_BASKETS = 3  # fewer may be equal by chance


class Numbering:
    def __init__(self, database: Database, ledger: Ledger, settings: LoadSettings) -> None:
        self._database, self._ledger, self._settings = database, ledger, settings
        self._ranges = [file.basket_numbers for file in reversed(ledger.files) if file.basket_numbers]
        self._stored: Query | None = None
        self._last = max((stop - 1 for ranges in self._ranges for _, stop in ranges), default=0)

    def numbers(self, arrival: Arrival, baskets: Iterator[list[str]]) -> Iterator[int]:
        """A number for each basket of a file. They are noted in its record as they are taken."""
        target = self._ledger.target
        if self._stored is None and {"basket_id", "item"} <= {column.name.lower() for column in target.columns}:
            self._stored = self._database.materialize(render("load/numbering:baskets", lines=target.relation))
            held = self._database.value(render("load/numbering:last_number", baskets=self._stored))
            if self._ledger.settled.is_inherited:
                self._ranges.append([[1, held + 1]])
            self._last = max(self._last, held)
        known = arrival.earlier.basket_numbers if arrival.earlier else self._known_numbers(arrival, baskets)
        ranges = arrival.record.basket_numbers = []
        for number in chain(*(range(*limits) for limits in known), count(self._last + 1)):
            if ranges and ranges[-1][1] == number:
                ranges[-1][1] += 1
            else:
                ranges.append([number, number + 1])
            self._last = max(self._last, number)
            yield number

    def _known_numbers(self, arrival: Arrival, baskets: Iterator[list[str]]) -> list[list[int]]:
        """The numbers of the stored baskets that a file starts with, as when it was saved again or overlaps."""
        opening = list(islice(baskets, _OPENING_BASKETS))
        answer = self._settings.repeats
        if self._stored is None or not opening or (answer == "keep" and not arrival.is_standing):
            return []
        lines = [{"basket_id": offset, "item": item} for offset, items in enumerate(opening) for item in items]
        registered = self._database.register("opening", pa.Table.from_pylist(lines))
        for row in self._database.rows(render("load/numbering:starts", stored=self._stored, opening=registered)):
            start, equal = row["start"], row["equal"]
            ranges = next((ranges for ranges in self._ranges if any(a <= start < b for a, b in ranges)), [])
            rest = [[max(a, start), b] for a, b in ranges if b > start]
            left = sum(b - a for a, b in rest)
            shared = min(len(opening), left)
            is_anchored = rest == ranges or (shared == left > 1) or shared == _OPENING_BASKETS
            if not rest or not is_anchored or 2 * equal <= shared:
                continue
            if row["kinds"] >= _FEW_BASKETS or answer == "skip":
                return rest
            if answer is None:
                raise InputError(
                    f"{arrival.title} has no basket ids, and starts with baskets that the table has. Nothing was "
                    f"loaded. {self._settings.repeats_remedy}"
                )
        return []
