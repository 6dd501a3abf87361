"""Rolling windows: "last 90 days" as a condition on the lines."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Self

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import render
from basket.errors import InputError
from basket.lines.roles import find_column
from basket.lines.source import open_source, snapshot
from basket.runs.periods import Period
from basket.settings import RunSettings

_DAYS_BACK = {"today": 0, "yesterday": 1}
EARLIEST_END = date(1000, 1, 1)


@dataclass(frozen=True)
class Span:
    first_day: date
    last_day: date
    where: str  # the step's own condition, and the window's

    @property
    def days(self) -> dict[str, str]:
        return {"first_day": self.first_day.isoformat(), "last_day": self.last_day.isoformat()}


@dataclass(frozen=True)
class Window:
    period: Period
    end: str | date  # latest, today, yesterday, or a day
    time: str | None = None  # the column

    @classmethod
    def parse(cls, window: str | None, end: str | date | None) -> Self | None:
        if window is None and end is not None:
            raise InputError('window_end needs a window. Add window = "last 90 days".')
        if window is None or window.lower() == "all":
            return None
        return cls(Period.parse(window, "window"), _parse_end("latest" if end is None else end))

    def on(self, time: str | None) -> Self:
        return replace(self, time=time)

    def span(self, database: Database, lines: RunSettings) -> Span:
        source = open_source(database, lines)
        column = find_column(source, "time", self.time, required=True)
        assert column is not None
        times = source if source.home is database else snapshot(database, source, [column])
        if column.family == "text":
            values = {"column": column, "is_time": True, "compared_as_text": column.as_text}
            for row in database.rows(render("lines/unreadable", source=times, **values)):
                raise InputError(
                    f'Column "{column.name}" holds "{row["value"]}", which is not a date like 2024-03-31, so the '
                    "window cannot place it. Convert the column in a query, or leave such lines out with where."
                )
        today = date.today()
        if isinstance(self.end, date):
            last = self.end
        elif self.end in _DAYS_BACK:
            last = today - timedelta(days=_DAYS_BACK[self.end])
        else:
            # One line with a mistyped year must not drag the window into the future. Tomorrow is today further east.
            days = {"earliest": EARLIEST_END, "stop": today + timedelta(days=2)}
            last = database.value(render("jobs/last_day", source=times, column=column, **days)) or today
        stop = last + timedelta(days=1)
        first = self.period.before(stop)
        where = None if lines.where is None else Sql(lines.where)
        at_home = replace(column, as_text=False)
        condition = render("jobs/window", source=source, column=at_home, first=first, stop=stop, where=where)
        return Span(first, last, str(source.home.text(condition)))


def _parse_end(end: str | date) -> str | date:
    if end == "latest" or end in _DAYS_BACK:
        return end
    try:
        day = date.fromisoformat(end) if isinstance(end, str) else end.date() if isinstance(end, datetime) else end
        if EARLIEST_END <= day < date.max:
            return day
    except ValueError:
        pass
    raise InputError(f'window_end "{end}" is unknown. Write "latest", "today", "yesterday" or a date like 2024-03-31.')
