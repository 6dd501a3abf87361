"""Runs as Python sees them, and opening the results to read one."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, TypeGuard, cast

from basket.db.connect import Access, Target, open_database, require_results_engine
from basket.db.templates import render
from basket.errors import InputError, did_you_mean
from basket.runs.kinds import KINDS, Kind
from basket.runs.schema import Results, revisions
from basket.runs.summaries import SummaryT


class NoResultsError(InputError):
    """Nothing of the wanted kind has been published."""


@dataclass(frozen=True)
class Run(Generic[SummaryT]):
    """`kind` names one of `KINDS`: the command whose results it holds."""

    run_id: int
    kind: str
    name: str
    started_at: datetime
    finished_at: datetime
    settings: dict[str, Any]
    summary: SummaryT

    @property
    def job(self) -> str | None:
        """The name of the job that made it."""
        return self.settings.get("job")


def kind_of(run: Run[SummaryT]) -> Kind[SummaryT]:
    return cast(Kind[SummaryT], KINDS[run.kind])


def is_of(run: Run[Any], kind: Kind[SummaryT]) -> TypeGuard[Run[SummaryT]]:
    return run.kind == kind.name


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


@contextmanager
def open_results(target: Target, schema: str, access: Access = "read") -> Iterator[Results]:
    """Open results that exist. Those of an earlier release are migrated first."""
    require_results_engine(target)
    with open_database(target, access) as database:
        results = Results(database, schema)
        revision = results.revision()
        if revision is None:
            raise NoResultsError(
                f'"{database.label}" has no results in schema "{schema}". Run basket mine or basket segment '
                "first, or name the database that you passed to --results."
            )
        if revision == revisions()[-1]:
            yield results
            return
    with open_database(target, "write") as database:
        results = Results(database, schema)
        results.upgrade()
        yield results


def published_runs(
    results: Results, kind: Kind[SummaryT], name: str | None = None, *, current: bool = False
) -> list[Run[SummaryT]]:
    """Newest first."""
    sql = render("runs/runs:published", results=results.tables, kind=kind.name, name=name, current=current)
    rows = results.database.rows(sql)
    return [Run(**row | {part: json.loads(row[part]) for part in ("settings", "summary")}) for row in rows]


def current_run(results: Results, kind: Kind[SummaryT], name: str) -> Run[SummaryT] | None:
    return next(iter(published_runs(results, kind, name, current=True)), None)


def find_run(results: Results, kind: Kind[SummaryT], name: str | None, run_id: int | None = None) -> Run[SummaryT]:
    """The current run of a name, which is needed only where there are several, or the run with that id."""
    runs = published_runs(results, kind)
    names = sorted({run.name for run in runs})
    listed = ", ".join(f'"{known}"' for known in names)
    if not runs:
        raise NoResultsError(f"There are no results of basket {kind.name} yet. Run it first.")
    if name is not None and name not in names:
        hint = did_you_mean(name, names) or f" The names are {listed}."
        raise InputError(f'No run of basket {kind.name} has the name "{name}".{hint}')
    if name is None and run_id is None and len(names) > 1:
        raise InputError(f"There are results under several names: {listed}. Choose one with --name.")
    for run in runs:
        if name in (None, run.name) and run_id in (None, run.run_id):
            return run
    raise InputError(f"There is no published run {run_id} of basket {kind.name}. basket runs lists them.")
