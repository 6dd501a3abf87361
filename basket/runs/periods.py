"""Lengths of time as people write them: "90 days", "last 6 months"."""

from __future__ import annotations

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self, TypeVar

from basket.errors import InputError

Day = TypeVar("Day", bound=date)

_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "year": 12}
LONGEST_YEARS = 200


@dataclass(frozen=True)
class Period:
    days: int
    months: int

    @classmethod
    def parse(cls, text: str, setting: str) -> Self:
        found = re.fullmatch(r"(?:last\s+)?(\d{1,9})?\s*(day|week|month|year)s?", text.strip().lower())
        if found and (found[1] or not text.strip().lower().endswith("s")):
            number = int(found[1] or 1)
            period = cls(number * _DAYS.get(found[2], 0), number * _MONTHS.get(found[2], 0))
            if 0 < period.days / 365 + period.months / 12 <= LONGEST_YEARS:
                return period
        raise InputError(
            f'{setting} "{text}" is not a length of time. Write days, weeks, months or years, as in "90 days", '
            f"up to {LONGEST_YEARS} years."
        )

    def before(self, end: Day) -> Day:
        year, month = divmod(end.year * 12 + end.month - 1 - self.months, 12)
        day = min(end.day, calendar.monthrange(year, month + 1)[1])
        return end.replace(year=year, month=month + 1, day=day) - timedelta(days=self.days)
