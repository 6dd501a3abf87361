"""Decides what the table holds of a basket that comes in several versions. It sees digests, never the lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import reduce
from itertools import accumulate, islice
from operator import or_

from basket.load.arrivals import Arrival
from basket.load.ledger import INHERITED
from basket.load.settings import LoadSettings


class Outcome(Enum):
    ADDED = auto()
    UNCHANGED = auto()
    REPLACED = auto()
    JOINED = auto()
    OUTDATED = auto()  # the table has been corrected since, and stays so
    OVERRULED = auto()  # the table had other lines before it had a ledger, and keeps them
    CHANGED = auto()  # only the user can say whether it is a correction or a further part
    MOVED = auto()  # its store or day differs, so it may be another basket with the same number


@dataclass
class Version:
    """A basket as a file gives it, or as the table has it. The ledger's versions have lines alone."""

    file: int
    lines: Counter[int] = field(default_factory=Counter)
    items: set[int | None] = field(default_factory=set)
    stores: set[str | None] = field(default_factory=set)
    days: set[str | None] = field(default_factory=set)

    @property
    def sale(self) -> Counter[int]:
        """The lines without their status and the like."""
        return Counter(digest >> 32 for digest in self.lines.elements())

    def has_moved_from(self, other: Version) -> bool:
        places = ((self.stores, other.stores), (self.days, other.days))
        return any(own - {None} and theirs - own - {None} for own, theirs in places)


@dataclass(frozen=True)
class Rules:
    settings: LoadSettings
    first_editions: Mapping[int, int]  # of every file, by its number
    is_named: bool  # the user has named one new file, so the flags speak of that very file

    @property
    def is_correction(self) -> bool:
        return self.is_named and self.settings.replace_baskets


class Basket:
    """Takes the arriving versions of a basket in turn. `removed` and `added` are then the change to the table."""

    def __init__(self, stored: Version, history: list[Version], rules: Rules) -> None:
        self.now, self.history, self._rules = stored, history, rules
        self._stored_lines = stored.lines
        self.removed, self.added = Counter[int](), Counter[int]()

    def take(self, version: Version, arrival: Arrival) -> Outcome:
        outcome = self._decide(version, arrival)
        self.pass_over(version)
        return outcome

    def pass_over(self, version: Version) -> None:
        if not self.history or self.history[-1].lines != version.lines:
            self.history.append(version)

    def take_keyless(self, version: Version) -> int:
        """Equal lines without a key: the table has as many as any one file. Returns how many were there already."""
        new = version.lines - reduce(or_, (earlier.lines for earlier in self.history), self.now.lines)
        self._swap(Counter(), new, version)
        self.pass_over(version)
        return version.lines.total() - new.total()

    def withdraw(self, arrival: Arrival) -> None:
        """Take back a basket that only the unfinished edition of a file had, such as 12 for 1234."""
        own = self._own_version(arrival)
        if own and all(version is own for version in self.history):
            self._swap(own.lines & self.now.lines, Counter(), own)

    def _decide(self, version: Version, arrival: Arrival) -> Outcome:
        now, history, settings = self.now, self.history, self._rules.settings
        if version.lines == now.lines:
            return Outcome.UNCHANGED
        own = self._own_version(arrival)
        is_continued = own is not None and arrival.is_complete_edition
        if not now.lines:
            # A deleted basket stays so. But its number may come round again, and then no line is the same.
            is_deleted = is_continued or any(version.sale & old.sale for old in history)
            if is_deleted and not self._rules.is_correction:
                return Outcome.OUTDATED
            self._replace(version)
            return Outcome.ADDED
        has_moved = version.has_moved_from(now)
        if self._rules.is_correction:
            return Outcome.MOVED if has_moved and not settings.key else self._replace(version)
        # A file may go back on its own last word, but no other file brings an old version back.
        superseded = history[-1:] if own and own is history[-1] else history
        if settings.split_baskets:
            superseded = [*superseded, *_joined(superseded)]
        if any(version.lines == old.lines for old in superseded):
            return Outcome.OUTDATED
        if version.sale == now.sale:
            return Outcome.OUTDATED if self._is_edited() else self._replace(version)
        if any(version.sale == old.sale for old in superseded):
            return Outcome.OUTDATED
        is_vouched_for = settings.key and (
            settings.split_baskets or (settings.replace_baskets and version.items & now.items)
        )
        if has_moved and not is_continued and not is_vouched_for:
            return Outcome.MOVED
        if own and own.lines - version.lines <= now.lines:
            # Only what the file itself has changed: other files and the user may have changed the rest.
            self._swap(own.lines - version.lines, version.lines - own.lines - (now.lines - own.lines), version)
            return Outcome.REPLACED
        return self._as_told(version, arrival)

    def _as_told(self, version: Version, arrival: Arrival) -> Outcome:
        now, settings = self.now, self._rules.settings
        if settings.split_baskets:
            if version.sale <= now.sale:
                return Outcome.UNCHANGED
            if version.sale >= now.sale:
                return self._replace(version)
            if not self._rules.is_named and (version.sale & now.sale or version.items >= now.items):
                return Outcome.CHANGED  # joining a correction would double the basket
            self._swap(Counter(), version.lines, version)
            return Outcome.JOINED
        if settings.replace_baskets and not arrival.record.basket_numbers:
            return self._replace(version)
        if arrival.may_be_inherited and self.is_inherited and version.items & now.items and not version.sale > now.sale:
            return Outcome.OVERRULED
        return Outcome.CHANGED

    @property
    def is_inherited(self) -> bool:
        """Whether the table still has the basket as it had before its ledger began."""
        return bool(self.history) and self.history[0].file == INHERITED and self.history[0].lines == self.now.lines

    def _own_version(self, arrival: Arrival) -> Version | None:
        editions = self._rules.first_editions
        return next((v for v in reversed(self.history) if editions[v.file] == arrival.record.first_edition), None)

    def _is_edited(self) -> bool:
        """Whether the table has a line that no file gave."""
        return bool(self.history) and any(all(line not in v.lines for v in self.history) for line in self.now.lines)

    def _replace(self, version: Version) -> Outcome:
        self.now, self.removed, self.added = version, self._stored_lines.copy(), version.lines.copy()
        return Outcome.REPLACED

    def _swap(self, old: Counter[int], new: Counter[int], version: Version) -> None:
        now = self.now
        self.removed += old - self.added
        self.added = self.added - old + new
        lines = now.lines - old + new
        joined = Version(
            now.file, lines, now.items | version.items, now.stores | version.stores, now.days | version.days
        )
        self.now = version if lines == version.lines else joined


def _joined(versions: list[Version]) -> Iterator[Version]:
    """What the basket may have been as a whole, if versions that followed each other were its parts."""
    for start, first in enumerate(versions):
        for lines in islice(accumulate(version.lines for version in versions[start:]), 1, None):
            yield Version(first.file, lines)
