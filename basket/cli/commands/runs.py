from __future__ import annotations

import json
from typing import Annotated, Any

from typer import Option

from basket.cli import options
from basket.cli.output import print_data, print_table, say, to_json

SUMMARISED = {"k": "segments", "rows_loaded": "rows loaded"} | {
    what: what for what in ("baskets", "itemsets", "rules", "customers", "rows")
}


def runs(
    db: options.Db,
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Only the runs of this name.")] = None,
    schema: options.Schema = "mined",
    format: options.Format = "table",
) -> None:
    """List the runs, newest first. CSV and JSON include their settings and summaries.

    \b
    Example:
      basket runs shop.duckdb --format json
    """
    from basket.judging import commands as read

    table = read.runs(db, name, schema)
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
        summary.get("error") or found_in(summary),
    ]


def found_in(summary: dict[str, Any]) -> str:
    return ", ".join(
        f"{summary[key]:,} {what}" for key, what in SUMMARISED.items() if isinstance(summary.get(key), int)
    )
