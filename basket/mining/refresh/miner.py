"""`basket mine --refresh`: the results of a full run, from as little work as the changes allow."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import Query, render, work
from basket.judging.settings import JudgeSettings
from basket.lines.lines import Lines
from basket.mining.baskets import Baskets, read_baskets
from basket.mining.mine import Mined, mine_baskets
from basket.mining.refresh.base import Base, UnfitBaseError
from basket.mining.refresh.cache import Cache
from basket.mining.refresh.counts import is_covered
from basket.mining.refresh.fingerprints import Fingerprints, digest
from basket.mining.strata import count_by_size
from basket.runs.perform import Workspace
from basket.runs.runs import Run, current_run
from basket.runs.schema import Results, revisions
from basket.settings import HOW_TO_RUN

log = logging.getLogger("basket")

FEW_LINES = 500_000  # a full run on these takes no longer than the statements of a refresh
# Making a base costs extra. After this many full runs in a row, only one in BASE_EVERY makes one.
FULL_RUNS_TRIED, BASE_EVERY = 3, 5

# These say where the lines come from or how the work is done; the fingerprint of the lines covers the former.
_INCIDENTAL = {*HOW_TO_RUN, "table", "query", "where", "item_map", "hierarchy"}
# These compare a run with the one before it, and find nothing between equal runs.
_NOT_REPEATED = {"stored_runs", "stored_recounts"}


@dataclass(frozen=True)
class Repeated:
    summary: dict[str, Any]
    tables: dict[str, Query]


class Miner:
    """The steps of a full run. Call `unchanged` and `read` in the transaction of the lines, and `mine` after it."""

    def __init__(self, database: Database, settings: JudgeSettings) -> None:
        self.database, self.settings = database, settings

    def unchanged(self, lines: Lines) -> Repeated | None:
        """The current run again, if neither the lines nor the settings have changed. Optional."""
        return None

    def read(self, lines: Lines) -> Baskets:
        return read_baskets(self.database, lines)

    def mine(self, baskets: Baskets) -> Mined:
        return mine_baskets(self.database, baskets, self.settings)

    def count_by_size(self, database: Database, table: Sql, baskets: Baskets) -> None:
        count_by_size(database, table, baskets)


def miner_for(workspace: Workspace, settings: JudgeSettings, name: str) -> Miner:
    """The hashes and the cache of a refresh are DuckDB's, so other engines make a full run."""
    if settings.refresh and workspace.database.is_embedded:
        return _Refresher(workspace, settings, name)
    return Miner(workspace.database, settings)


class _Seen(NamedTuple):
    prints: Fingerprints
    lines: int
    fingerprint: str


class _Refresher(Miner):
    def __init__(self, workspace: Workspace, settings: JudgeSettings, name: str) -> None:
        super().__init__(workspace.database, settings)
        self._workspace, self._name = workspace, name
        self._report: dict[str, Any] = {"path": "full", "full_runs": 0}
        self._seen: _Seen | None = None
        self._base: Base | None = None
        with workspace.earlier_results() as results:
            run = None if results is None else current_run(results, "mine", name)
        # How many runs in a row could have used a cache, and did not.
        self._full_runs: int = 0 if run is None else run.summary.get("refresh", {}).get("full_runs", 0)
        self._wants_base = self._full_runs < FULL_RUNS_TRIED or self._full_runs % BASE_EVERY == 0

    def unchanged(self, lines: Lines) -> Repeated | None:
        fingerprint = self._report["fingerprint"] = self._see(lines).fingerprint
        with self._workspace.earlier_results() as results:
            run = None if results is None else current_run(results, "mine", self._name)
            if results is None or run is None or run.summary.get("refresh", {}).get("fingerprint") != fingerprint:
                return None
            tables = _rows_of(self.database, results, run)
        log.info("Refresh: nothing has changed since run %d.", run.run_id)
        for notice in run.summary["notices"]:
            log.warning("%s", notice)
        report = {"path": "unchanged", "full_runs": self._full_runs, "fingerprint": fingerprint}
        return Repeated(run.summary | {"refresh": report}, tables)

    def read(self, lines: Lines) -> Baskets:
        try:
            return self._patch(lines)
        except UnfitBaseError as reason:
            self._report["reason"] = str(reason)
        return super().read(lines)

    def mine(self, baskets: Baskets) -> Mined:
        mined = mine_baskets(self.database, baskets, self.settings, find_counts=self._find_counts)
        report = self._report
        if report["path"] == "full":
            log.info("Refresh: a full run, as %s.", report["reason"])
        else:
            added, removed = f"{report['added']:,}", f"{report['removed']:,}"
            log.info("Refresh: %s baskets added and %s removed since the last full run.", added, removed)
        return replace(mined, summary=mined.summary | {"refresh": report})

    def count_by_size(self, database: Database, table: Sql, baskets: Baskets) -> None:
        if self._base is not None:
            self._base.count_by_size(baskets)
        else:
            super().count_by_size(database, table, baskets)

    def _see(self, lines: Lines) -> _Seen:
        if self._seen is None:
            prints = Fingerprints(self.database, lines)
            count, of_lines = prints.of_lines()
            settings = {name: value for name, value in self.settings.stored().items() if name not in _INCIDENTAL}
            self._seen = _Seen(prints, count, digest(of_lines, settings, lines.roles.stored(), revisions()[-1]))
        return self._seen

    def _find_cache(self) -> Cache:
        file = self._workspace.results_file
        if file is None:
            with self._workspace.results("read") as results:
                file = (
                    results.database.value(render("mining/refresh/database_file"))
                    if results.database.is_embedded
                    else None
                )
        if file is None or not self.database.value("SELECT current_setting('enable_external_access')"):
            raise UnfitBaseError("a cache needs results in a file")
        return Cache(Path(file), self.settings.schema, self._name)

    def _patch(self, lines: Lines) -> Baskets:
        seen, cache = self._see(lines), self._find_cache()
        few = seen.lines < FEW_LINES
        if few or not is_covered(self.settings):
            cache.clear()
            raise UnfitBaseError("that is faster on so few lines" if few else "these settings need one")
        self._report["full_runs"] = self._full_runs + 1
        with cache.opened() as contents:
            if contents is None and not self._wants_base:
                raise UnfitBaseError("the cache has not helped lately")
            self._base = Base(self.database, self.settings, cache, lines, seen.prints)
            return self._base.patch(contents)

    def _find_counts(self, baskets: Baskets) -> int:
        base = self._base
        if base is None:
            return 0
        if base.is_loaded:
            try:
                known, changes = base.update(baskets)
            except UnfitBaseError as reason:
                self._report["reason"] = str(reason)
            else:
                self._report |= {"path": "incremental", "full_runs": 0, **changes}
                return known
        if self._wants_base:
            return base.renew(baskets)
        base.cache.clear()
        return 0


def _rows_of(database: Database, results: Results, run: Run) -> dict[str, Query]:
    """Results that lie elsewhere are copied, as their file is let go until the publish."""
    stored = {row["name"] for row in results.database.rows(render("runs/run_tables", schema=results.schema))}
    filled = render(
        "mining/refresh/filled_tables", results=results, tables=sorted(stored - _NOT_REPEATED), run_id=run.run_id
    )
    tables: dict[str, Query] = {}
    for table in sorted(row["name"] for row in results.database.rows(filled)):
        columns = results.database.columns(results.table(table))
        tables[table] = render(
            "mining/refresh/run_rows", table=results.table(table), columns=columns, run_id=run.run_id
        )
        if results.database is not database:
            tables[table] = database.keep(work("repeated", table), tables[table], results.database)
    return tables
