"""Gives each column its type, from its name and all of its values."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace

from basket.db.database import Column
from basket.errors import InputError, did_you_mean
from basket.lines.source import quoted_names
from basket.load import dates
from basket.load.cells import NO_ID, NO_VALUE, Cells
from basket.load.grid import counted, shown
from basket.load.header import position_of
from basket.load.names import NUMBER_ROLES, names_an_id, role_of
from basket.load.numbers import decimal_mark, survey_numbers
from basket.load.settings import LoadSettings
from basket.settings import flag

log = logging.getLogger("basket")

_KIND_OF_FAMILY = {"integer": "number", "decimal": "number", "float": "number", "time": "date"}
# With this share of its cells readable, a column was surely meant to hold numbers or dates.
_NEARLY_ALL = 0.9
_ASCII = "".join(map(chr, range(0x21, 0x7F)))
_LOOKALIKES = {
    "typographic": "‘’“”–—" + "".join(chr(ord(character) + 0xFEE0) for character in _ASCII),
    "plain": "''\"\"--" + _ASCII,
}


@dataclass(frozen=True)
class Plan:
    """How sql/load/typed.sql reads one column."""

    position: int
    name: str
    type: str = "VARCHAR"
    how: str = "text"  # or stored, id, plain_number, number, date, clock
    tidy: bool = False
    missing: tuple[str, ...] = ()
    mark: str = "."
    reading: dates.Reading | None = None


def find_position(cells: Cells, name: str, setting: str) -> int:
    position = position_of(name, cells.names)
    if position is None:
        hint = did_you_mean(name, cells.names) or f" Its columns are {quoted_names(cells.names)}."
        raise InputError(f'{cells.parts[0].grid.title} has no column "{name}".{hint} Pass it with {flag(setting)}.')
    return position


class Planner:
    def __init__(self, cells: Cells, settings: LoadSettings, existing: Mapping[int, Column]) -> None:
        self._cells = cells
        self._settings = settings
        self._existing = existing
        self._kinds = {position: self._kind(position, existing.get(position)) for position in cells.profiles}
        if settings.layout == "lines":
            for setting, kind in (("key", "id"), ("text", "text"), ("number", "number"), ("date", "date")):
                for name in getattr(settings, setting):
                    position = find_position(cells, name, "basket" if setting == "key" else setting)
                    if position in self._kinds and (kind != "id" or self._kinds[position] == "open"):
                        self._kinds[position] = kind
        self._plans = {
            position: Plan(position, cells.names[position], tidy=bool(profile.untidy))
            for position, profile in cells.profiles.items()
        }

    def _kind(self, position: int, existing: Column | None) -> str:
        """What the column must hold: id, text, number or date; or open, if its values decide."""
        name, profile = self._cells.names[position], self._cells.profiles[position]
        if names_an_id(name):
            return "id"
        if existing is not None and existing.family in _KIND_OF_FAMILY:
            return _KIND_OF_FAMILY[existing.family]
        if existing is not None and existing.family == "text":
            return "text"
        # Units may be kg and each, and an order_time may be morning.
        if profile.figures or profile.filled == profile.no_value:
            if role_of(name) in NUMBER_ROLES:
                return "number"
            if role_of(name) == "time":
                return "date"
        is_parquet = all(part.types for part in self._cells.parts)
        return "text" if is_parquet and not self._cells.has_fractions(position) else "open"

    def plans(self) -> list[Plan]:
        cells = self._cells
        for position, kind in self._kinds.items():
            if kind == "id":
                self._plan_id(position)
        self._plan_numbers()
        self._plan_dates()
        plans = self._plans | {n: Plan(n, cells.names[n], column.type, "stored") for n, column in cells.typed.items()}
        unnamed = [n for n, name in enumerate(cells.parts[0].names) if not name and n in cells.profiles]
        return [plans[n] for n in sorted(plans) if n not in unnamed or cells.profiles[n].filled]

    def _candidates(self, kind: str) -> list[int]:
        return [
            position
            for position, profile in self._cells.profiles.items()
            if self._kinds[position] == kind
            or (
                self._kinds[position] == "open"
                and self._plans[position].how == "text"
                and profile.figures >= max(1, _NEARLY_ALL * (profile.filled - profile.no_value))
            )
        ]

    def _set(self, position: int, type: str, how: str, missing: tuple[str, ...] = NO_VALUE, **details: object) -> None:
        profile = self._cells.profiles[position]
        count = {NO_VALUE: profile.no_value, NO_ID: profile.no_id, (): 0}[missing]
        if count:
            name = self._cells.names[position]
            log.info('Column "%s": %s such as NA or NULL loaded as empty.', name, counted(count, "cell"))
        plan = replace(self._plans[position], type=type, how=how, missing=missing if count else ())
        self._plans[position] = replace(plan, **details)  # type: ignore[arg-type]

    def _plan_id(self, position: int) -> None:
        cells, profile, name = self._cells, self._cells.profiles[position], self._cells.names[position]
        if profile.rounded:
            examples = cells.database.value(cells.sql("rounded_ids", position=position))
            raise InputError(
                f"{cells.describe(position, examples)} is an id that a spreadsheet has rounded. Export the column "
                f'as text, or pass --text "{name}" to load it as it is.'
            )
        ids = profile.filled - profile.no_id
        # NA may be a product or a region, but not a customer, and not one of a column of numbers.
        has_gaps = role_of(name) in ("basket", "customer") or 0 < ids == profile.digits + profile.point_zero
        self._set(position, "VARCHAR", "id" if 0 < ids == profile.point_zero else "text", NO_ID if has_gaps else ())

    def _plan_numbers(self) -> None:
        cells, candidates = self._cells, self._candidates("number")
        surveys = survey_numbers(cells, candidates)
        readable = [survey for survey in surveys.values() if not survey.unreadable and not survey.has_codes]
        for position in candidates:
            name, required = cells.names[position], self._kinds[position] == "number"
            is_money = role_of(name) in ("price", "amount")
            if (survey := surveys.get(position)) is None:
                self._set(position, "DOUBLE" if is_money else "BIGINT", "plain_number")
            elif survey.unreadable:
                self._unreadable(position, survey.unreadable, survey.unreadable_cells, "a number", required)
            elif len(survey.currencies or ()) > 1:
                if required:
                    raise InputError(
                        f'Column "{name}" mixes the currencies {quoted_names(survey.currencies or [])}, which cannot '
                        f'be added up. Convert them to one, or pass --text "{name}".'
                    )
            elif required or not (survey.has_codes or (survey.point_only and survey.comma_only)):
                mark = decimal_mark(cells, survey, readable, self._settings.decimal)
                is_whole = (survey.whole_by_point if mark == "." else survey.whole_by_comma) and not is_money
                how = "plain_number" if survey.is_plain and mark == "." else "number"
                self._set(position, "BIGINT" if is_whole else "DOUBLE", how, mark=mark)

    def _plan_dates(self) -> None:
        cells, found = self._cells, {}
        for position in self._candidates("date"):
            required, given = self._kinds[position] == "date", self._settings.date_format
            shapes = cells.database.value(cells.sql("date_shapes", position=position, most=dates.MOST_SHAPES)) or []
            if not shapes:
                self._set(position, "TIMESTAMP", "date", reading=dates.Reading())
            elif all(map(dates.is_clock, shapes)):
                formats = sorted(set(map(dates.clock_format, shapes)))
                if not cells.database.value(cells.sql("unreadable_clocks", position=position, formats=formats)):
                    self._set(position, "TIME", "clock", reading=dates.Reading(formats))
            elif required or any(dates.is_moment(shape) and not shape.isdigit() for shape in shapes):
                options = dates.readings(cells, position, shapes, given)
                if fits := dates.fitting(options, shapes):
                    found[position] = fits, shapes
                elif required and (count := dates.as_count(cells, position)) and count.count:
                    log.info('Column "%s": read the numbers as %s.', cells.names[position], count.count[0])
                    self._set_date(position, count)
                elif self._holds_counts(position, shapes):
                    log.info('Column "%s" holds numbers, not dates.', cells.names[position])
                    self._set(position, "BIGINT", "plain_number")
                else:
                    best = min(options.values(), key=lambda reading: reading.unreadable_cells)
                    self._unreadable(position, best.unreadable or [], best.unreadable_cells, "a date", required)
        shown_orders = {order for fits, _ in found.values() if len(fits) == 1 for order in fits if order}
        for position, (fits, shapes) in found.items():
            self._set_date(position, dates.choose(cells, position, fits, shapes, shown_orders))

    def _holds_counts(self, position: int, shapes: list[str]) -> bool:
        """Whether a column that is only named like a date has small whole numbers, such as days or hours."""
        name = self._cells.names[position]
        is_stated = position in self._existing or position_of(name, list(self._settings.date)) is not None
        return not is_stated and all(shape.isascii() and shape.isdigit() and len(shape) < 5 for shape in shapes)

    def _set_date(self, position: int, reading: dates.Reading) -> None:
        self._set(position, "TIMESTAMP" if reading.has_clock else "DATE", "date", reading=reading)

    def _unreadable(self, position: int, examples: list[str], count: int, wanted: str, required: bool) -> None:
        profile, name = self._cells.profiles[position], self._cells.names[position]
        if not required and count > (1 - _NEARLY_ALL) * (profile.filled - profile.no_value):
            return
        fault = f"{self._cells.describe(position, examples)} is not {wanted}"
        fault += f" ({counted(count, 'such cell')})" if count > 1 else ""
        if not required:
            log.warning("%s, so the column was loaded as text.", fault)
            return
        other = "say how dates are written with --date-format, " if wanted == "a date" else ""
        raise InputError(f'{fault}. Mend the cell, {other}or pass --text "{name}" to load the column as text.')


def note_lookalikes(cells: Cells, plans: list[Plan]) -> None:
    """Name items that differ only as typing and pasting make them differ. Ids are exact, so they stay apart."""
    positions = [plan.position for plan in plans if role_of(plan.name) == "item"]
    if positions and (groups := cells.database.rows(cells.sql("lookalikes", position=positions[0], **_LOOKALIKES))):
        log.warning(
            "Some items differ only in punctuation or character width, such as %s. They stay apart; "
            "basket mine --item-map merges them.",
            " and ".join(map(shown, groups[0]["spellings"][:2])),
        )
