"""The option that asks what customers buy next."""

from __future__ import annotations

from basket.runs.periods import Period
from basket.settings import Settings, option


class BoughtNext(Settings):
    next: str | None = option(None, "PERIOD", 'Also find what customers go on to buy within a time, such as "30 days".')

    @property
    def next_within(self) -> Period | None:
        return None if self.next is None else Period.parse(self.next, "--next")

    @property
    def next_roles(self) -> tuple[str, ...]:
        """The columns that it needs."""
        return () if self.next is None else ("customer", "time")

    def check(self) -> None:
        if self.next is not None:
            Period.parse(self.next, "--next")
