"""`basket prune`: deletes old runs, all or nothing."""

from __future__ import annotations

from basket.db.connect import Access, Target
from basket.errors import InputError, did_you_mean
from basket.runs.history import OldRun, delete_runs, old_runs, release_name, run_names
from basket.runs.runs import now, open_results
from basket.runs.settings import PruneSettings


def prune(target: Target, settings: PruneSettings, *, job: str | None = None) -> list[OldRun]:
    """The runs that were deleted, or would be. With `job`, only runs that it made."""
    access: Access = "read" if settings.dry_run else "write"
    with open_results(target, settings.schema, access) as results, results.writing():
        names = run_names(results)
        if settings.name is not None and settings.name not in names:
            hint = did_you_mean(settings.name, names) or " basket runs lists the names."
            raise InputError(f'No run has the name "{settings.name}".{hint}')
        before = None if settings.age is None else settings.age.before(now())
        runs = old_runs(results, keep=settings.keep or 1, before=before, name=settings.name, job=job)
        runs = runs if settings.deletes else []
        if not settings.dry_run:
            delete_runs(results, runs)
            if settings.release and settings.name is not None:
                release_name(results, settings.name)
        return runs
