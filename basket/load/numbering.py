"""Numbers the baskets of files that have no ids. A file that the table knows gets the numbers that it had."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count, islice

import pyarrow as pa

from basket.db.duckdb.database import DuckDB
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import InputError
from basket.load.arrivals import Arrival
from basket.load.ledger import Ledger
from basket.load.settings import LoadSettings
from basket.load.target import TargetTable

_OPENING_BASKETS = 20


class Numbering:
    def __init__(self, database: DuckDB, target: TargetTable, ledger: Ledger, settings: LoadSettings) -> None:
        self._database, self._target, self._ledger, self._settings = database, target, ledger, settings
        self._is_first = not target.rows and ledger.is_new
        self._has_columns = {"basket_id", "item"} <= {column.name.lower() for column in target.columns}
        self._given_now = 0

    @cached_property
    def _stored(self) -> WorkTable:
        return self._database.materialize(render("load/numbering:baskets", lines=self._target.relation))

    @cached_property
    def _last(self) -> dict[str, int]:
        if self._is_first or not self._has_columns:
            return {"given": 0, "inherited": 0}
        recorded = None if self._ledger.is_new else self._ledger.lines
        return self._database.row(render("load/numbering:last_numbers", baskets=self._stored, recorded=recorded))

    def numbers(self, arrival: Arrival, baskets: Iterator[list[str]]) -> Iterator[int]:
        """A number for each basket of a file. They are noted in its record as they are taken."""
        known = self._known_numbers(arrival, baskets) if self._last["given"] else []
        ranges = arrival.record.basket_numbers = []
        fresh = count(max(self._last["given"], self._given_now) + 1)
        for number in chain(*(range(*limits) for limits in known), fresh):
            if ranges and ranges[-1][1] == number:
                ranges[-1][1] += 1
            else:
                ranges.append([number, number + 1])
            self._given_now = max(self._given_now, number)
            yield number

    def _known_numbers(self, arrival: Arrival, baskets: Iterator[list[str]]) -> list[list[int]]:
        own = arrival.earlier.basket_numbers if arrival.earlier else []
        if arrival.is_complete_edition:
            return own
        opening = list(islice(baskets, _OPENING_BASKETS))
        equal = self._equal_baskets(opening)
        if own:
            if 2 * equal.get(own[0][0], 0) >= min(len(opening), sum(stop - start for start, stop in own)):
                arrival.is_complete_edition = True
                return own
            if not self._settings.compares_nothing:
                raise InputError(
                    f'"{arrival.path}" has no basket ids, and no longer starts as it did when it was loaded. Pass '
                    "--basket none if all its baskets are new, or load all files again with --replace."
                )
            arrival.record.first_edition, arrival.earlier = arrival.record.file, None
        if not self._settings.compares_nothing:
            # The same baskets, saved in another way and under another name.
            for numbers in (file.basket_numbers for file in reversed(self._ledger.files) if file.basket_numbers):
                if equal.get(numbers[0][0], 0) >= min(len(opening), numbers[0][1] - numbers[0][0]):
                    return numbers
        last = self._last["inherited"]
        if arrival.may_be_inherited:
            for start, baskets_found in equal.items():
                if 1 <= start <= last and baskets_found >= min(len(opening), last + 1 if start > 1 else last):
                    return [[start, last + 1]]
            if arrival.record.file == 1 and not self._settings.compares_nothing:
                raise InputError(
                    f'"{arrival.path}" has no basket ids, and table "{self._target.name}" does not have its first '
                    "baskets. Pass --basket none if all its baskets are new, or load all files again with --replace."
                )
        return []

    def _equal_baskets(self, opening: list[list[str]]) -> dict[int, int]:
        """For each number that a file might start at, how many of its first baskets equal the table's."""
        lines = [{"basket_id": offset, "item": item} for offset, items in enumerate(opening) for item in items]
        registered = self._database.register("opening", pa.Table.from_pylist(lines))
        rows = self._database.rows(render("load/numbering:starts", stored=self._stored, opening=registered))
        return {row["start"]: row["equal"] for row in rows}
