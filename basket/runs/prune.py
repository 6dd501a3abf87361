"""`basket prune`: deletes old runs, all or nothing."""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.connect import Access, Target
from basket.errors import InputError, did_you_mean
from basket.runs.history import OldRun, delete_runs, old_runs, release_name, run_names
from basket.runs.periods import Period
from basket.runs.runs import now, open_results
from basket.settings import DEFAULT_SCHEMA, Settings


@dataclass(frozen=True, kw_only=True)
class PruneSettings(Settings):
    """With both `keep` and `older_than`, a run goes only if both allow it."""

    name: str | None = None
    keep: int | None = None
    older_than: str | None = None
    release: bool = False
    dry_run: bool = False
    schema: str = DEFAULT_SCHEMA

    @property
    def deletes(self) -> bool:
        return self.keep is not None or self.older_than is not None

    @property
    def age(self) -> Period | None:
        return None if self.older_than is None else Period.parse(self.older_than, "--older-than")

    def check(self) -> None:
        if self.release and self.name is None:
            raise InputError("--release frees one name. Pass it with --name.")
        if not self.deletes and not self.release:
            raise InputError('Say what to delete: pass --keep 10, or --older-than "90 days".')
        self.require_at_least(1, "keep")
        _ = self.age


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
