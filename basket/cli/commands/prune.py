from __future__ import annotations

from typing import Annotated, Literal

from typer import Option

from basket.cli import options
from basket.cli.output import print_table, say, to_json


def prune(
    db: options.Db,
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Only the runs of this name.")] = None,
    keep: Annotated[int | None, Option(metavar="N", help="Keep the newest N runs of each kind and name.")] = None,
    older_than: Annotated[
        str | None, Option(metavar="AGE", help='Delete only runs older than this, such as "90 days".')
    ] = None,
    release: Annotated[
        bool, Option("--release", help="Free the name of a retired job, so that any run may take it.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List what would be deleted, and change nothing.")] = False,
    schema: options.Schema = "mined",
    format: Annotated[Literal["table", "json"], Option(help="How to print the runs.")] = "table",
) -> None:
    """Delete old runs. A name's current run always stays.

    \b
    Examples:
      basket prune shop.duckdb --keep 10
      basket prune shop.duckdb --name nightly --older-than "90 days" --dry-run
    """
    flags = {flag: value for flag, value in locals().items() if flag not in ("db", "format")}
    from dataclasses import asdict, astuple

    from basket.runs import prune as workflow

    settings = workflow.PruneSettings.from_flags(flags)
    runs = workflow.prune(db, settings)
    if format == "json":
        say(to_json([asdict(run) for run in runs]))
        return
    if runs:
        print_table(["run", "kind", "name", "status"], map(astuple, runs))
    if settings.deletes:
        say(f"{'Would delete' if dry_run else 'Deleted'} {len(runs):,} {'run' if len(runs) == 1 else 'runs'}.")
    if release:
        say(f'{"Would free" if dry_run else "Freed"} the name "{name}".')
