"""The base of a refresh: the baskets and counts of the last full run. It stays as it is until the next one."""

from __future__ import annotations

from dataclasses import dataclass, replace

from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.db.work_tables import WorkTable
from basket.lines.lines import Lines
from basket.mining.baskets import Baskets, sized_without
from basket.mining.counting import Counts, EarlierCounts, count_itemsets, size_strata
from basket.mining.focus import NamedItems
from basket.mining.itemsets import Itemsets, KnownCounts
from basket.mining.refresh.baskets import Delta, compare_marks, patch_baskets
from basket.mining.refresh.cache import Cache, Contents
from basket.mining.refresh.counts import Floors, Known, search_base, update_counts
from basket.mining.refresh.fingerprints import Fingerprints, digest
from basket.mining.settings import SearchSettings
from basket.runs.summaries import RefreshSummary

MOST_CHANGED = 0.15  # added and removed baskets, as a share of all
FEW_SUBSETS = 20_000  # up to so many, all that judging may ask for are counted by basket size in advance


class UnfitBaseError(Exception):
    """The base cannot serve this run. The text says why."""


@dataclass(frozen=True)
class _Loaded:
    delta: Delta
    known: Known
    size_counts: WorkTable | None
    fees: tuple[str, ...]  # what the sizes of those counts leave out
    search: str
    drift: int  # baskets added and removed since the item ids were in order of frequency


class Base:
    """Its constructor and `patch` read the lines."""

    def __init__(
        self, database: Database, settings: SearchSettings, cache: Cache, lines: Lines, prints: Fingerprints
    ) -> None:
        self._database, self._settings, self._lines, self._prints = database, settings, lines, prints
        self.cache = cache
        self._marks = prints.mark_baskets()
        self._loaded: _Loaded | None = None
        self._renewed: Contents | None = None

    @property
    def is_loaded(self) -> bool:
        return self._loaded is not None

    def patch(self, contents: Contents | None) -> Baskets:
        """Today's baskets. All that is needed of the cache is copied to work tables."""
        if contents is None:
            raise UnfitBaseError("there is no usable cache")
        database, about = self._database, contents.about
        if about["reading"] != self._prints.of_reading():
            raise UnfitBaseError("the columns or the hierarchy have changed")
        marks = compare_marks(database, contents, self._marks)
        drift = about["drift"] + marks.added.rows + marks.removed
        if marks.removed < 0 or drift > MOST_CHANGED * self._marks.rows:
            raise UnfitBaseError("too many baskets have changed")
        baskets, delta = patch_baskets(database, self._lines, self._prints.content, contents, marks)
        if baskets.count != about["baskets"] + delta.added.count - delta.removed.count:
            raise UnfitBaseError("two baskets have the same hash")
        known = Known(database.materialize(all_rows(contents.tables["known"])), Floors(*about["floors"]))
        cached = contents.tables.get("size_counts")
        size_counts = database.materialize(all_rows(cached)) if cached else None
        self._loaded = _Loaded(delta, known, size_counts, tuple(about["fees"]), about["search"], drift)
        return baskets

    def update(self, baskets: Baskets, named: NamedItems) -> tuple[Counts, RefreshSummary]:
        """The counts of patched baskets, and the size of the change."""
        loaded = self._loaded
        assert loaded is not None
        if loaded.search != self._search(named):
            raise UnfitBaseError("other itemsets are asked for")
        updated = update_counts(self._database, baskets, self._settings, named, loaded.known, loaded.delta)
        if updated is None:
            raise UnfitBaseError("the cached counts do not reach down far enough")
        table, recounted = updated
        by_size = None
        if loaded.size_counts and loaded.fees == baskets.fees:
            sides = [(sign, replace(side, key=())) for sign, side in loaded.delta.changes()]  # the cache keeps no keys
            sized = [(sign, sized_without(self._database, side, baskets.fees)) for sign, side in sides]
            by_size = EarlierCounts(loaded.size_counts, sized)
        changes: RefreshSummary = {
            "added": loaded.delta.added.count,
            "removed": loaded.delta.removed.count,
            "recounted": recounted,
        }
        return Counts(KnownCounts(table), by_size), changes

    def renew(self, baskets: Baskets, named: NamedItems, *, by_size: bool) -> Counts:
        """Make today's baskets the base, if there can be one. `save` then writes it."""
        found = search_base(self._database, baskets, self._settings, named)
        if found is None:
            self.cache.clear()
            return Counts()
        frequent, known = found
        about = {
            "reading": self._prints.of_reading(),
            "search": self._search(named),
            "marks": self._marks.rows,
            "baskets": baskets.count,
            "drift": self._loaded.drift if self._loaded else 0,
            "floors": known.floors,
            "fees": baskets.fees,
        }
        tables: dict[str, Query] = {
            "baskets": render("mining/refresh/cache:baskets", lines=self._lines, baskets=baskets, marks=self._marks),
            "codes": render("mining/refresh/cache:codes", baskets=baskets),
            "known": all_rows(known.table),
        }
        if size_counts := _size_counts(self._database, frequent) if by_size and frequent.longest > 1 else None:
            tables["size_counts"] = all_rows(size_counts)
        self._renewed = Contents(about, tables)
        return Counts(KnownCounts(known.table), EarlierCounts(size_counts, []) if size_counts else None)

    def save(self, judged_sizes: Query | None) -> None:
        """Where too many subsets kept `renew` from counting them by size, those that judging counted are kept."""
        if self._renewed:
            tables = {"size_counts": judged_sizes} if judged_sizes else {}
            self.cache.save(self._database, self._renewed.about, tables | dict(self._renewed.tables))

    def _search(self, named: NamedItems) -> str:
        """Equal where a search at one count looks for the same itemsets."""
        settings = self._settings
        matches = self._database.rows(render("mining/focus:matches", named=named)) if named.table else []
        items = sorted({(match["flag"], match["id"]) for match in matches})
        return digest(items, settings.max_length, settings.max_rhs if settings.lhs else None)


def _size_counts(database: Database, frequent: Itemsets) -> WorkTable | None:
    subsets = database.materialize(render("mining/refresh/cache:subsets", frequent=frequent))
    if subsets.rows > FEW_SUBSETS:
        return None
    counts = count_itemsets(database, frequent.baskets, subsets, size_strata(frequent.baskets))
    return database.materialize(render("mining/counting/listed:by_items", itemsets=subsets, counts=counts))
