"""The frame of every run: open the source, check the results, compute, publish, clean up."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from basket.db.connect import Target, file_of, open_database, same_database
from basket.db.database import Database
from basket.db.script import script_of
from basket.errors import InputError
from basket.results.publish import Outcome, publish
from basket.results.runs import Run, now
from basket.results.schema import Results
from basket.settings import RunSettings


@dataclass(frozen=True)
class Workspace:
    """The open source database, and the way to the results, which may lie elsewhere."""

    database: Database
    settings: RunSettings
    elsewhere: Target | None

    @contextmanager
    def earlier_results(self) -> Iterator[Results | None]:
        """The results so far, up to date; None before first use. Hold them briefly, as they lock the file."""
        path = None if self.elsewhere is None else file_of(self.elsewhere)
        if path is not None and not path.exists():
            if not path.parent.is_dir():
                raise InputError(f'The folder "{path.parent}" of --results does not exist. Create it first.')
            yield None
            return
        with self.results() as results:
            if results.revision() is None:
                yield None
            else:
                results.upgrade()
                yield results

    @contextmanager
    def results(self) -> Iterator[Results]:
        if self.elsewhere is None:
            yield Results(self.database, self.settings.schema)
            return
        limits = self.settings
        with open_database(
            self.elsewhere, "create", memory_limit=limits.memory_limit, threads=limits.threads
        ) as database:
            yield Results(database, self.settings.schema)


def perform(target: Target, kind: str, settings: RunSettings, compute: Callable[[Workspace], Outcome]) -> Run:
    started_at = now()
    apart = settings.results is not None and not same_database(target, settings.results)
    limits: dict[str, Any] = {"memory_limit": settings.memory_limit, "threads": settings.threads}
    with (
        open_database(target, "read" if apart else "write", **limits) as database,
        script_of(database, settings.show_sql),
    ):
        workspace = Workspace(database, settings, settings.results if apart else None)
        # A schema that cannot take the results is refused before the work, not after.
        with workspace.earlier_results():
            pass
        outcome = compute(workspace)
        with workspace.results() as results:
            return publish(database, results, kind, started_at, outcome)
