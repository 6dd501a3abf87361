"""`basket runs`, `export` and `prune`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, astuple
from typing import Any

from basket.cli.command import CliSession, Format, SummaryFormat
from basket.cli.output import print_data, print_table, say, to_json
from basket.runs.kinds import KINDS
from basket.runs.settings import ExportSettings, PruneSettings, RunsSettings


def export(db: CliSession, settings: ExportSettings) -> None:
    """Write results to a CSV, Parquet or PMML file, or to a table.

    The file is replaced all at once, so a failure leaves the earlier one.

    \b
    Examples:
      basket export shop.duckdb --out rules.csv --where "lift >= 2"
      basket export shop.duckdb --out rules.pmml
      basket export shop.duckdb --view segments --out segments.parquet
      basket export results.duckdb --to sc://spark:15002 --into shop.rules
    """
    done = db.export(**settings.flags)
    where = settings.out or settings.into
    say(f'Wrote {done.rows:,} rows of {done.view} ("{done.name}", run {done.run_id}) to {where}.')


def prune(db: CliSession, settings: PruneSettings, format: SummaryFormat = "table") -> None:
    """Delete old runs. A name's current run always stays.

    \b
    Examples:
      basket prune shop.duckdb --keep 10
      basket prune shop.duckdb --name nightly --older-than "90 days" --dry-run
    """
    runs = db.prune(**settings.flags)
    if format == "json":
        say(to_json([asdict(run) for run in runs]))
        return
    if runs:
        print_table(["run", "kind", "name", "status"], map(astuple, runs))
    if settings.deletes:
        say(f"{'Would delete' if settings.dry_run else 'Deleted'} {len(runs):,} {'run' if len(runs) == 1 else 'runs'}.")
    if settings.release:
        say(f'{"Would free" if settings.dry_run else "Freed"} the name "{settings.name}".')


def runs(db: CliSession, settings: RunsSettings, format: Format = "table") -> None:
    """List the runs, newest first. CSV and JSON include their settings and summaries.

    \b
    Example:
      basket runs shop.duckdb --format json
    """
    table = db.runs(**settings.flags)
    if format == "csv":
        print_data(table, format)
        return
    rows = [row | {part: json.loads(row[part]) for part in ("settings", "summary")} for row in table.to_pylist()]
    if format == "json":
        say(to_json(rows))
    else:
        print_table(["run", "kind", "name", "status", "started (UTC)", "seconds", "found"], map(_for_table, rows))


def _for_table(run: dict[str, Any]) -> list[Any]:
    summary = run["summary"]
    return [
        run["run_id"],
        run["kind"],
        run["name"],
        "current" if run["current"] else run["status"],
        run["started_at"].isoformat(" ", "seconds"),
        round((run["finished_at"] - run["started_at"]).total_seconds(), 2),
        summary["error"] if "error" in summary else found_in(KINDS[run["kind"]].figures, summary),
    ]


def found_in(figures: Mapping[str, str], summary: Mapping[str, Any]) -> str:
    return ", ".join(_figure(summary[key], what) for key, what in figures.items() if key in summary)


def _figure(count: int, what: str) -> str:
    """`what` starts with a plural noun, as in "rows loaded"."""
    noun, space, rest = what.partition(" ")
    return f"{count:,} {re.sub('ies$', 'y', noun).removesuffix('s') if count == 1 else noun}{space}{rest}"
