"""The base of a refresh: the baskets and counts of the last full run. It stays as it is until the next one."""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.database import Database
from basket.db.templates import all_rows, render, work
from basket.judging.settings import JudgeSettings
from basket.lines.lines import Lines
from basket.mining.baskets import Baskets
from basket.mining.refresh.baskets import Delta, compare_marks, patch_baskets
from basket.mining.refresh.cache import Cache, Contents
from basket.mining.refresh.counts import Floors, Known, offer_to_search, search_base, update_counts
from basket.mining.refresh.fingerprints import Fingerprints, digest
from basket.mining.refresh.profiles import profile_all, profile_sets, update_profiles

MOST_CHANGED = 0.15  # added and removed baskets, as a share of all


class UnfitBaseError(Exception):
    """The base cannot serve this run. The text says why."""


@dataclass(frozen=True)
class _Loaded:
    delta: Delta
    known: Known
    search: str
    drift: int  # baskets added and removed since the item ids were in order of frequency
    profiled: bool


class Base:
    """Make it, and call `patch`, in the transaction of the lines."""

    def __init__(
        self, database: Database, settings: JudgeSettings, cache: Cache, lines: Lines, prints: Fingerprints
    ) -> None:
        self._database, self._settings, self._lines, self._prints = database, settings, lines, prints
        self.cache = cache
        self._profiled = False  # whether the work table `base_profiles` fits this run
        self._marks = prints.mark_baskets()
        self._loaded: _Loaded | None = None
        self._delta: Delta | None = None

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
        added, removed = compare_marks(database, contents, self._marks)
        drift = about["drift"] + added + removed
        if removed < 0 or drift > MOST_CHANGED * self._marks:
            raise UnfitBaseError("too many baskets have changed")
        baskets, delta = patch_baskets(database, self._lines, self._prints.content, contents, any_gone=removed > 0)
        if baskets.count != about["baskets"] + delta.added.count - delta.removed.count:
            raise UnfitBaseError("two baskets have the same hash")
        known = Known(Floors(*about["floors"]), dict(enumerate(about["itemsets"], 2)))
        for table in contents.tables.keys() - {"baskets", "items"}:
            database.keep(work(table), all_rows(contents.tables[table]))
        self._loaded = _Loaded(delta, known, about["search"], drift, "base_profiles" in contents.tables)
        return baskets

    def update(self, baskets: Baskets) -> tuple[int, dict[str, int]]:
        """After `patch`. Returns what `Search.known` takes, and the size of the change."""
        loaded = self._loaded
        assert loaded is not None
        if loaded.search != self._search():
            raise UnfitBaseError("other itemsets are asked for")
        recounted = update_counts(self._database, baskets, self._settings, loaded.known, loaded.delta)
        if recounted is None:
            raise UnfitBaseError("the cached counts do not reach down far enough")
        self._delta, self._profiled = loaded.delta, loaded.profiled
        changes = {"added": loaded.delta.added.count, "removed": loaded.delta.removed.count, "recounted": recounted}
        return offer_to_search(self._database, loaded.known), changes

    def renew(self, baskets: Baskets) -> int:
        """Make today's baskets the base. Returns what `Search.known` takes: 0 if there can be no base."""
        found = search_base(self._database, baskets, self._settings)
        if found is None:
            self.cache.clear()
            return 0
        search, known = found
        self._profiled = self._settings.examine != "none" and profile_all(search)
        about = {
            "reading": self._prints.of_reading(),
            "search": self._search(),
            "marks": self._marks,
            "baskets": baskets.count,
            "drift": self._loaded.drift if self._loaded else 0,
            "floors": known.floors,
            "itemsets": list(known.rows.values()),
        }
        tables = {
            "baskets": render("mining/refresh/base_baskets", lines=self._lines),
            "items": render("mining/refresh/base_items"),
        }
        for table in [f"known_{size}" for size in known.rows] + ["base_profiles"] * self._profiled:
            tables[table] = all_rows(work(table))
        self.cache.save(self._database, about, tables)
        return offer_to_search(self._database, known)

    def count_by_size(self, baskets: Baskets) -> None:
        """Stands in for judging's function of that name."""
        if self._profiled:
            update_profiles(self._database, baskets, self._delta)
        else:
            profile_sets(self._database, baskets)
            self.cache.add(self._database, {"base_profiles": all_rows(work("base_profiles"))})

    def _search(self) -> str:
        """Equal where a search at one count looks for the same itemsets."""
        settings = self._settings
        named = self._database.rows(render("mining/refresh/named")) if settings.lhs or settings.exclude else []
        return digest(named, settings.max_length, settings.max_rhs if settings.lhs else None)
