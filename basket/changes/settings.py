"""The settings of `basket diff`."""

from __future__ import annotations

from dataclasses import dataclass

from basket.errors import InputError
from basket.runs.periods import Period
from basket.settings import DEFAULT_SCHEMA, Settings

# What can be shown: the kind of run, and the changes that it has.
SHOWN = {
    "rules": ("mine", ("collapsed", "weaker", "stronger", "new", "slipped", "gone")),
    "segments": ("segment", ("moved", "new", "gone")),
}


@dataclass(frozen=True, kw_only=True)
class DiffSettings(Settings):
    name: str | None = None
    show: str | None = None  # rules or segments; by default what the name has
    run: int | None = None
    against: int | None = None
    since: str | None = None
    change: tuple[str, ...] = ()
    limit: int | None = None  # for each sort of change; None or 0: all
    schema: str = DEFAULT_SCHEMA

    @property
    def age(self) -> Period | None:
        return None if self.since is None else Period.parse(self.since, "--since")

    def check(self) -> None:
        self.require_one_of("show", *SHOWN)
        self.refuse_both("against", "since")
        self.require_at_least(0, "limit")
        _ = self.age
        known = dict.fromkeys(c for show, (_, changes) in SHOWN.items() if self.show in (None, show) for c in changes)
        for change in self.change:
            if change not in known:
                raise InputError(f'--change "{change}" is unknown. Pass one of {", ".join(known)}.')
