"""Decides how the dates of each column are spelled, and gives the formats that read them."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import timedelta

from basket.errors import InputError, StatementError
from basket.load.cells import Cells

_CLOCK = r"""
    (?P<hour>\d\d?):\d\d (?P<seconds>:\d\d (?P<fraction>[.,]\d{1,9})?)?
    (?P<half>\ ?[AaPp][Mm])? (?P<zone>\ ?(?:Z|UTC|GMT)|\ ?[-+]\d\d(?::?\d\d)?)?
"""
_MOMENT = re.compile(
    rf"""
    (?:(?P<weekday>(?i:mon|tue|wed|thu|fri|sat|sun)[a-zA-Z]*)(?P<after_weekday>,?\ ))?
    (?: (?P<a>\d{{4}}|\d\d?|[A-Za-z]{{3,9}}) (?P<ab>(?:st|nd|rd|th)?[-/.\ 年]\ ?)
        (?P<b>\d\d?|[A-Za-z]{{3,9}}) (?P<bc>(?:st|nd|rd|th)?[-/.,\ 月]\ ?)
        (?P<c>\d{{4}}|\d\d?) (?P<after>[.日]?) | (?P<compact>(?:19|20)\d{{6}}) )
    (?: (?P<between>T|,?\ +|\ at\ |\ -\ ) {_CLOCK} | (?P<compact_clock>T?\d{{6}}) )?
    """,
    re.VERBOSE,
)
# Dates as counts: the range in which we take a number for one, the count on 1 January 1970, and its unit.
_COUNTS = {
    "spreadsheet days": (20_000, 80_000, 25_569, 86_400),
    "Unix seconds": (6e8, 2e9, 0, 1),
    "Unix milliseconds": (6e11, 2e12, 0, 0.001),
}
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = "dmy", "mdy", "ymd"
_ORDER_NAMES = {_DAY_FIRST: "day first", _MONTH_FIRST: "month first", _YEAR_FIRST: "year first"}
MOST_SHAPES = 2_000
ZONED = "TIMESTAMP WITH TIME ZONE"
IN_UTC = r".*:\d\d.*(Z|UTC|GMT|[-+]00(:?00)?)"


@dataclass(frozen=True)
class Reading:
    """One way to read a column, and how it fares."""

    formats: list[str] = field(default_factory=list)
    count: tuple[str, int, float] | None = None  # or as a count: its name, origin and unit in seconds
    drops_offset: bool = False  # a time such as 23:30 -0500 is read as 23:30, not as a moment in UTC
    unreadable: list[str] | None = None
    unreadable_cells: int = 0
    has_clock: bool = False
    span: timedelta | None = None
    is_iso: bool = False  # a plain cast, which is faster, reads every value the same


def is_moment(text: str) -> bool:
    return _format(text, _DAY_FIRST) is not None


def is_clock(text: str) -> bool:
    return re.fullmatch(_CLOCK, text, re.VERBOSE) is not None


def clock_format(text: str) -> str:
    match = re.fullmatch(_CLOCK, text, re.VERBOSE)
    assert match is not None
    return _clock_format(match)


def _clock_format(match: re.Match[str]) -> str:
    fraction, half, zone = (match[name] or "" for name in ("fraction", "half", "zone"))
    return (
        ("%I:%M" if half else "%H:%M")
        + (":%S" if match["seconds"] else "")
        + (fraction and fraction[0] + ("%n" if len(fraction) > 7 else "%f"))
        + re.sub(r"\w+", "%p", half)
        + re.sub(r"[-+].*", "%z", zone)
    )


def _format(text: str, order: str) -> str | None:
    """The strptime format of a value. `order` counts only where the value itself leaves it open."""
    match = _MOMENT.fullmatch(text)
    if match is None:
        return None
    if match["compact"]:
        day = "%Y%m%d"
    else:
        a, b, c = fields = match["a"], match["b"], match["c"]
        if a.isalpha():
            order = _MONTH_FIRST
        elif len(a) == 4:
            order = _YEAR_FIRST
        elif b.isalpha() and (order != _YEAR_FIRST or len(c) == 4):
            order = _DAY_FIRST
        codes = [_code(part, value) for part, value in zip(order, fields, strict=True)]
        if None in codes:
            return None
        day = f"{codes[0]}{match['ab']}{codes[1]}{match['bc']}{codes[2]}{match['after']}"
    if match["weekday"]:
        day = ("%a" if len(match["weekday"]) == 3 else "%A") + match["after_weekday"] + day
    if match["compact_clock"]:
        return day + match["compact_clock"][:-6] + "%H%M%S"
    return day + (match["between"] + _clock_format(match) if match["between"] else "")


def _code(part: str, value: str) -> str | None:
    if value.lower() == "sept" and part == "m":
        return "%b" + value[-1]
    if value.isalpha():
        return None if part != "m" else "%b" if len(value) == 3 else "%B"
    if part == "y":
        return {2: "%y", 4: "%Y"}.get(len(value))
    return f"%{part}" if len(value) <= 2 else None


def order_of(format: str) -> str | None:
    order = "".join(re.findall("%-?([dmbByY])", format)).lower().replace("b", "m")
    return order if order in _ORDER_NAMES else None


def tried(cells: Cells, position: int, formats: Collection[str], keeps_clock: bool) -> Reading:
    drops_offset = keeps_clock and any("%z" in format for format in formats)
    usable = {format.replace("%z", "") if drops_offset else format for format in formats}
    # %Y would take 24 for the year 24.
    ordered = sorted(usable, key=lambda format: ("%y" not in format, format))
    return _judged(cells, position, Reading(ordered, drops_offset=drops_offset))


def _judged(cells: Cells, position: int, reading: Reading) -> Reading:
    return replace(reading, **cells.database.row(cells.ask("try_dates", position, reading=reading)))


def readings(
    cells: Cells, position: int, shapes: list[str], given: str | None, keeps_clock: bool
) -> dict[str, Reading]:
    """The readings that differ, by order of day and month; the key is empty if the order is not in question."""
    orders = [_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST]
    if given is not None:
        try:
            exact = tried(cells, position, [given], keeps_clock)
        except StatementError as error:
            raise InputError(f'--date-format "{given}" cannot be used. {error.cause} Pass one like %d/%m/%Y.') from None
        if not exact.unreadable:
            return {"": exact}
        # The format may leave out the time of day, or fit another column: it still settles the order.
        orders = [wanted] if (wanted := order_of(given)) else orders
    formats = {order: frozenset(filter(None, (_format(shape, order) for shape in shapes))) for order in orders}
    if len({formats[order] for order in orders[:2]}) == 1:
        return {"": tried(cells, position, formats[orders[0]], keeps_clock)}
    return {order: tried(cells, position, formats[order], keeps_clock) for order in orders}


def as_count(cells: Cells, position: int) -> Reading | None:
    """The reading of a column of numbers that are all in the range of one kind of date count."""
    for name, (least, most, origin, unit) in _COUNTS.items():
        if cells.database.value(cells.ask("all_between", position, least=least, most=most)):
            return _judged(cells, position, Reading(count=(name, origin, unit)))
    return None


def fitting(options: dict[str, Reading], shapes: list[str]) -> dict[str, Reading]:
    """The readings that take every value, less those that custom rules out."""
    fits = {order: reading for order, reading in options.items() if not reading.unreadable}
    if _DAY_FIRST in fits and all(re.match(r"\d+\.", shape) for shape in shapes):
        fits.pop(_MONTH_FIRST, None)
        if fits.get(_YEAR_FIRST, Reading()).span == fits[_DAY_FIRST].span:
            fits.pop(_YEAR_FIRST, None)
    if _YEAR_FIRST in fits:
        # 24/01/31 is out of the question as year first only if another order keeps the dates closer together.
        span = fits[_YEAR_FIRST].span or timedelta()
        if any((other.span or timedelta()) < span for other in fits.values()):
            del fits[_YEAR_FIRST]
    return fits


def as_settled(cells: Cells, position: int, options: dict[str, Reading], order: str) -> dict[str, Reading]:
    """The reading in the order of the table's earlier files, unless the dates leave no order in question."""
    if order not in options:
        return options
    others = [other for other, reading in options.items() if not reading.unreadable]
    if (unreadable := options[order].unreadable) and others:
        raise InputError(
            f"{cells.describe(position, unreadable)} is not {_ORDER_NAMES[order]}, as the dates of the table's earlier "
            "files were. Export it as they were, or load it alone with "
            f'--date-format "{_format(unreadable[0], others[0])}".'
        )
    return {order: options[order]}


def choose(cells: Cells, position: int, fits: dict[str, Reading], shapes: list[str], shown: set[str]) -> str:
    """The one order that fits, or the one that the other columns have `shown`."""
    if len(fits) > 1 and len(shown) == 1:
        fits = {order: reading for order, reading in fits.items() if order in shown} or fits
    if len(fits) == 1:
        return next(iter(fits))
    example = next(shape for shape in shapes if len({_format(shape, order) for order in fits}) > 1)
    choices = [f'--date-format "{_format(example, order)}" for {_ORDER_NAMES[order]}' for order in fits]
    raise InputError(
        f"{cells.describe(position, [example])} can be read in more than one way, like every date there. "
        f'Pass {", or ".join(choices)}. If these are not dates, pass --text "{cells.names[position]}".'
    )
