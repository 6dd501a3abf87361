"""The frame of every run: open the source, check the results, compute, publish, clean up."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from basket.db.connect import (
    Access,
    Target,
    file_of,
    open_database,
    open_source_database,
    require_results_engine,
    same_database,
)
from basket.db.database import Database
from basket.db.duckdb.opening import require_writable
from basket.db.script import script_of
from basket.db.waiting import waiting
from basket.errors import BasketError, BusyError, InputError
from basket.lines.source import open_source
from basket.runs import kept
from basket.runs.publish import Outcome, cause_of, publish, record_failure, require_own_name
from basket.runs.runs import Run, now, published_runs
from basket.runs.schema import Results, revisions
from basket.settings import RunSettings

ROOM_TO_RECORD = 64 * 2**20  # bytes past a memory limit, which may be what the run failed on


@dataclass(frozen=True)
class Supervisor:
    """The job that a run belongs to. `approve` sees the outcome and the run that it would replace, and may raise."""

    job: str
    approve: Callable[[Outcome, Run | None], None]


_supervisor: ContextVar[Supervisor | None] = ContextVar("supervisor", default=None)


@contextmanager
def supervised(supervisor: Supervisor) -> Iterator[None]:
    """Runs in this block are the job's. It is no setting, so that no flag can pose as a job."""
    token = _supervisor.set(supervisor)
    try:
        yield
    finally:
        _supervisor.reset(token)


@dataclass(frozen=True)
class Workspace:
    """The open source database, and the way to the results, which may lie elsewhere."""

    database: Database
    settings: RunSettings
    elsewhere: Target | None

    @property
    def results_file(self) -> Path | None:
        """The file of results that lie elsewhere."""
        return None if self.elsewhere is None else file_of(self.elsewhere)

    @contextmanager
    def earlier_results(self) -> Iterator[Results | None]:
        """The results so far, up to date, to read; None before first use. Hold them briefly: they lock out writers."""
        if self.results_file is not None and not self.results_file.exists():
            yield None
            return
        with self.results("read") as results:
            revision = results.revision()
            if revision in (None, revisions()[-1]):
                yield None if revision is None else results
                return
        with self.results() as results:
            results.upgrade()
            yield results

    @contextmanager
    def results(self, access: Access = "create") -> Iterator[Results]:
        if self.elsewhere is None:
            assert isinstance(self.database.origin, Database)
            yield Results(self.database.origin, self.settings.schema)
            return
        limits = self.settings
        with open_database(
            self.elsewhere, access, memory_limit=limits.memory_limit, threads=limits.threads
        ) as database:
            yield Results(database, self.settings.schema)


def perform(target: Target, kind: str, settings: RunSettings, compute: Callable[[Workspace], Outcome]) -> Run:
    started_at = now()
    elsewhere = None if settings.results is None or same_database(target, settings.results) else settings.results
    require_results_engine(target if elsewhere is None else elsewhere)
    results_file = None if elsewhere is None else file_of(elsewhere)
    if results_file is not None:
        require_writable(results_file)
    limits: dict[str, Any] = {name: getattr(settings, name) for name in ("stream", "memory_limit", "threads")}
    # A DataFrame needs no table in the file, so the file may be new.
    access: Access = (
        "read" if elsewhere is not None else "write" if isinstance(settings.table, str | None) else "create"
    )
    with (
        open_source_database(target, access, spill_near=results_file, **limits) as database,
        script_of(database, settings.show_sql),
    ):
        attempt = _Attempt(Workspace(database, settings, elsewhere), file_of(target), kind, started_at)
        try:
            return attempt.publish_kept() or attempt.publish(attempt.compute(compute))
        except BaseException as error:
            # A mistyped command changes nothing, and a job records its own failures.
            if attempt.job is None and not isinstance(error, InputError | BusyError):
                attempt.record(error)
            raise


class _Attempt:
    def __init__(self, workspace: Workspace, source_file: Path | None, kind: str, started_at: datetime) -> None:
        self.workspace = workspace
        self.settings = workspace.settings
        self.source_file = source_file
        self.kind = kind
        self.started_at = started_at
        self.supervisor = _supervisor.get()
        self.job = None if self.supervisor is None else self.supervisor.job

    def publish_kept(self) -> Run | None:
        """Publish the runs that wait. Returns the one that makes this run needless, if there is one."""
        file, schema = self.workspace.results_file, self.settings.schema
        if file is None or not kept.kept_files(file, schema):
            return None
        mark = self._fingerprint()
        try:
            with self.workspace.results() as results:
                return kept.publish_kept(results, file, mark)
        except BusyError as error:
            if kept.is_kept(file, schema, mark):
                raise _kept_for_retry(error) from None
            return None

    def compute(self, compute: Callable[[Workspace], Outcome]) -> Outcome:
        # A schema or a name that cannot take the results is refused before the work, not after.
        if self.workspace.results_file is None:
            with self.workspace.results("read") as results:
                results.database.require_writable(results.schema)
        with self.workspace.earlier_results() as earlier:
            runs = [] if earlier is None else published_runs(earlier, self.kind, current=True)
        current = {run.name: run for run in runs}
        if any(run.job for run in runs):
            name = self.settings.name or open_source(self.workspace.database, self.settings).name
            require_own_name(current.get(name), self.job)
        outcome = compute(self.workspace)
        if self.supervisor is not None:
            self.supervisor.approve(outcome, current.get(outcome.name))
        settings = {name: value for name, value in outcome.settings.items() if name != "job"}
        return replace(outcome, settings=settings if self.job is None else settings | {"job": self.job})

    def publish(self, outcome: Outcome) -> Run:
        database, file = self.workspace.database, self.workspace.results_file
        try:
            with self.workspace.results() as results:
                return publish(database, results, self.kind, self.started_at, outcome)
        except BusyError as error:
            if file is None:
                raise
            kept.keep(database, file, self.settings.schema, self.kind, self.started_at, outcome, self._fingerprint())
            raise _kept_for_retry(error) from None

    def record(self, error: BaseException) -> None:
        """Add the failure to results that exist, if they can be had at once. The error itself matters more."""
        settings = self.settings
        name = settings.name or (settings.table if isinstance(settings.table, str) else "query")
        unlimited = replace(self.workspace, settings=replace(settings, memory_limit=None))
        with suppress(BasketError), waiting(0), unlimited.results("write") as results:
            if memory := results.database.memory_limit:
                results.database.limit(f"{memory + ROOM_TO_RECORD}B", None)
            if results.revision() == revisions()[-1]:
                record_failure(results, self.kind, name, self.started_at, settings.stored(), cause_of(error))

    def _fingerprint(self) -> str | None:
        settings = self.settings.stored() | {"job": self.job, "memory_limit": None, "threads": None, "results": None}
        return kept.fingerprint(self.workspace.database, self.source_file, self.kind, settings)


def _kept_for_retry(error: BusyError) -> BusyError:
    return BusyError(f"{error} The run is finished and kept: the same command will publish it.")
