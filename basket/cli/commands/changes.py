"""`basket diff`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from basket.changes.reasons import reason
from basket.changes.settings import DiffSettings
from basket.cli.command import CliSession, Format
from basket.cli.output import print_data, print_table, say
from basket.wording import moved_by_boundary, untrusted_changes

if TYPE_CHECKING:
    from basket.changes.command import Comparison


ROWS_OF_A_SORT = 5
FLOWS = 20


def diff(db: CliSession, settings: DiffSettings, format: Format = "table") -> None:
    """Show what changed since the run before: trusted rules, and customers who moved between segments.

    \b
    Examples:
      basket diff shop.duckdb
      basket diff shop.duckdb --name nightly --since "30 days" --change collapsed --format csv
    """
    if format != "table":
        print_data(db.diff(**settings.flags), format)
        return
    limit = settings.limit
    for position, comparison in enumerate(
        db.comparisons(replace(settings, limit=ROWS_OF_A_SORT if limit is None else limit))
    ):
        if position:
            say()
        print_comparison(comparison, FLOWS if limit is None else limit)


def print_comparison(comparison: Comparison, flows: int) -> None:
    from basket.changes.differences import describe_differences

    run, earlier = comparison.run, comparison.earlier
    title = f'{comparison.show.capitalize()} of "{run.name}"'
    if earlier is None:
        say(f"{title}: run {run.run_id} has no earlier run to compare with.")
        return
    counts = ", ".join(f"{count:,} {sort}" for sort, count in comparison.counts.items()) or "no changes"
    say(f"{title}, run {run.run_id} against run {earlier.run_id} of {earlier.started_at:%Y-%m-%d}: {counts}.")
    for sentence in describe_differences(earlier, run):
        say(sentence)
    if comparison.flows:
        _print_flows(comparison.flows, flows)
    elif comparison.counts:
        headers = ["change", "baskets with", "also have", "count", "confidence", "lift", "why"]
        print_table(headers, map(_rule, comparison.rows.to_pylist()))
    if comparison.untrusted:
        say(f"\nNot shown: {untrusted_changes(comparison.untrusted)}. --all lists them.")


def _rule(row: dict[str, Any]) -> list[Any]:
    def both(measure: str, style: str) -> str:
        values = row[f"earlier_{measure}"], row[measure]
        return " -> ".join("-" if value is None else format(value, style) for value in values)

    measures = both("count", ","), both("confidence", ".0%"), both("lift", ".1f")
    return [row["sort"], row["lhs_labels"], row["rhs_labels"], *measures, reason(row)]


def _print_flows(flows: list[dict[str, Any]], limit: int) -> None:
    changed, by_boundaries = (sum(row[part] for row in flows) for part in ("changed", "by_boundaries"))
    if changed or by_boundaries:
        say(f"Of those who moved, {changed:,} changed, and {moved_by_boundary(by_boundaries)}.")
    headers = ["from", "to", "customers"] + ["by a boundary"] * bool(by_boundaries)
    print_table(headers, (_flow(row)[: len(headers)] for row in flows[: limit or None]))


def _flow(row: dict[str, Any]) -> list[Any]:
    def place(when: str, absent: str) -> str:
        if row["change"] == absent:
            return f"({absent})"
        return "noise" if row[f"{when}segment"] is None else f"{row[f'{when}segment']} {row[f'{when}label']}"

    return [place("earlier_", "new"), place("", "gone"), row["customers"], row["by_boundaries"]]
