"""Values that stand for "unknown": the customer `guest`, and a date in 1900 or 2042."""

from __future__ import annotations

import logging
import re
from datetime import date, timedelta
from itertools import accumulate

from basket.db.database import Database
from basket.db.templates import Query, render

log = logging.getLogger("basket")

_NOBODY = ("guest", "anonymous", "unknown", "walk-in", "walk in", "walkin", "cash")
GUESTS = (
    *(f"{word}{ending}" for word in _NOBODY for ending in ("", " customer", "_customer")),
    *("no customer", "none", "null", "n/a", "nan", "-", "-1", "(not set)", "undefined"),
)
STRAY_AFTER_DAYS = 180
FIRST_TRUE_DAY = date(1971, 1, 1)  # systems write 1970-01-01, 1900-01-01 and 0001-01-01 for no date


def find_guests(database: Database, lines: Query, known: str | None) -> list[str]:
    """The customer ids that stand for no customer. `known` is the one of a shop system's export."""
    guests = []
    names = [*GUESTS, *filter(None, [known])]
    for row in database.rows(render("lines/placeholders:customers", lines=lines, names=names)):
        customer = row["customer"]
        # One that stands out is made up if it is 0 or 9999, or a word among ids with digits.
        is_word = row["among_codes"] and not re.search("[0-9@]", customer)
        if customer.lower() in names or is_word or re.fullmatch("0+|9{3,}", customer):
            guests.append(customer)
            log.info('The customer "%s" is taken for no customer: each of its baskets stands alone.', customer)
        elif row["is_far_out"]:
            log.warning(
                'The customer "%s" has %s lines, far more than others. If it stands for everyone without an account, '
                "blank it in --query.",
                *(customer, f"{row['line_count']:,}"),
            )
    return sorted(guests)


def true_days(database: Database, lines: Query) -> tuple[date, date] | None:
    """The first day of the sales and the day after the last, if some lines have a mistyped date outside them."""
    daily = {
        _as_date(row["day"]): row["line_count"] for row in database.rows(render("lines/placeholders:days", lines=lines))
    }
    total = sum(daily.values())
    so_far = dict(zip(daily, accumulate(daily.values()), strict=True))

    def reaching(share: float) -> date:
        return next(day for day, count in so_far.items() if count >= share * total)

    def is_stray(day: date) -> bool:
        is_future = day > date.today() + timedelta(days=STRAY_AFTER_DAYS) and middle <= date.today()
        return is_future or (day - nearly_all).days > STRAY_AFTER_DAYS or day < FIRST_TRUE_DAY <= middle

    if not daily:
        return None
    nearly_all, middle = reaching(0.99), reaching(0.5)
    kept = [day for day in daily if not is_stray(day)]
    if len(kept) == len(daily):
        return None
    strays = [day for day in daily if not kept[0] <= day <= kept[-1]]
    log.warning(
        "Lines dated far from the others (%s to %s), such as on %s, count as undated: %s.",
        *(kept[0], kept[-1], strays[-1], f"{sum(daily[day] for day in strays):,}"),
    )
    return kept[0], kept[-1] + timedelta(days=1)


def _as_date(day: object) -> date:
    """A driver gives a day past the year 9999 as text."""
    return day if isinstance(day, date) else date.max
