"""Deletes old runs, and frees a job's name."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from basket.db.templates import render
from basket.runs.schema import Results


@dataclass(frozen=True)
class OldRun:
    run_id: int
    kind: str
    name: str
    status: str


def old_runs(
    results: Results, *, keep: int, before: datetime | None = None, name: str | None = None, job: str | None = None
) -> list[OldRun]:
    """All but the newest `keep` of each kind, name and status, so that failures never push results out."""
    rows = results.database.rows(render("runs/old_runs", results=results, keep=keep, before=before, name=name, job=job))
    return [OldRun(**row) for row in rows]


def delete_runs(results: Results, runs: list[OldRun]) -> None:
    if runs:
        tables = [row["name"] for row in results.database.rows(render("runs/run_tables", schema=results.schema))]
        run_ids = [run.run_id for run in runs]
        results.database.run(render("runs/delete_runs", results=results, tables=tables, run_ids=run_ids))


def run_names(results: Results) -> list[str]:
    return [row["name"] for row in results.database.rows(render("runs/run_names", results=results))]


def release_name(results: Results, name: str) -> None:
    """Let any run replace the name's current ones."""
    results.database.run(render("runs/release_name", results=results, name=name))
