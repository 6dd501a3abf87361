from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from basket.cli import options
from basket.cli.output import print_data, print_table, say

if TYPE_CHECKING:
    from basket.changes.command import Comparison

ROWS_OF_A_SORT = 5
FLOWS = 20


def diff(
    db: options.Db,
    name: options.Name = None,
    show: Annotated[
        Literal["rules", "segments"] | None, Option(help="Default: both in a table; rules in CSV and JSON.")
    ] = None,
    run: options.RunId = None,
    against: Annotated[int | None, Option(metavar="ID", help="Compare with this run, not the one before.")] = None,
    since: Annotated[
        str | None, Option(metavar="AGE", help='Compare with the run of that long ago, such as "30 days".')
    ] = None,
    change: Annotated[
        list[str] | None,
        Option(metavar="SORT", help="Only new, gone, collapsed, slipped, stronger, weaker or moved. Repeatable."),
    ] = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="How many of each sort; 0 for all. Default: 5 in a table, otherwise all.")
    ] = None,
    schema: options.Schema = "mined",
    format: options.Format = "table",
) -> None:
    """Show what changed since the run before: rules, and customers who moved between segments.

    \b
    Examples:
      basket diff shop.duckdb
      basket diff shop.duckdb --name nightly --since "30 days" --change collapsed --format csv
    """
    flags = {flag: value for flag, value in locals().items() if flag not in ("db", "format")}
    from basket.changes import command as workflow

    if format != "table":
        print_data(workflow.diff(db, workflow.DiffSettings.from_flags(flags)), format)
        return
    settings = workflow.DiffSettings.from_flags(flags | {"limit": ROWS_OF_A_SORT if limit is None else limit})
    for position, comparison in enumerate(workflow.compare(db, settings)):
        if position:
            say()
        _print(comparison, FLOWS if limit is None else limit)


def _print(comparison: Comparison, flows: int) -> None:
    run, earlier = comparison.run, comparison.earlier
    title = f'{comparison.show.capitalize()} of "{run.name}"'
    if earlier is None:
        say(f"{title}: run {run.run_id} has no earlier run to compare with.")
        return
    counts = ", ".join(f"{count:,} {sort}" for sort, count in comparison.counts.items()) or "no changes"
    say(f"{title}, run {run.run_id} against run {earlier.run_id} of {earlier.started_at:%Y-%m-%d}: {counts}.")
    for setting, (before, after) in comparison.changed_settings.items():
        say(f"The setting {setting} changed from {_shown(before)} to {_shown(after)}.")
    if comparison.flows:
        print_table(["from", "to", "customers"], map(_flow, comparison.flows[: flows or None]))
    elif comparison.counts:
        print_table(["change", "if", "then", "baskets", "confidence", "lift"], map(_rule, comparison.rows.to_pylist()))


def _shown(setting: object) -> str:
    return "its default" if setting in (None, []) else str(setting)


def _rule(row: dict[str, Any]) -> list[Any]:
    def both(measure: str, style: str) -> str:
        values = row[f"earlier_{measure}"], row[measure]
        return " -> ".join("-" if value is None else format(value, style) for value in values)

    measures = both("count", ","), both("confidence", ".0%"), both("lift", ".1f")
    return [row["cause"] or row["change"], row["lhs_labels"], row["rhs_labels"], *measures]


def _flow(row: dict[str, Any]) -> list[Any]:
    def place(when: str, absent: str) -> str:
        if row["change"] == absent:
            return f"({absent})"
        return "noise" if row[f"{when}segment"] is None else f"{row[f'{when}segment']} {row[f'{when}label']}"

    return [place("earlier_", "new"), place("", "gone"), row["customers"]]
