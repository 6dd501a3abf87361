"""Prints what mining found."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from basket.cli.output import print_data, print_table, printable, say

if TYPE_CHECKING:
    import pyarrow as pa

    from basket.runs.runs import Run

LEFT_OUT = {
    "no_basket": "without a basket id",
    "no_item": "without an item",
    "no_quantity": "without a quantity",
    "returned": "returned or cancelled (net quantity not above zero)",
    "repeated": "repeating an item of their basket",
}
MOST_COLUMNS = 14  # with more measures, each rule gets a table of its own
MONEY = ("revenue", "open_revenue")
SHARES = {"support": ".2%", "confidence": ".0%", "other_confidence": ".0%"}
HEADERS = {
    "lhs_labels": "baskets with",
    "rhs_labels": "also have",
    "labels": "items",
    "label": "item",
    "other_label": "seldom with",
    "group_label": "group",
    "explaining_category": "explained by",
    "other_confidence": "elsewhere",
    "expected_count": "by chance",
}


def print_summary(run: Run) -> None:
    summary = run.summary
    say(f"Read {summary['lines']:,} lines: {summary['baskets']:,} baskets.")
    for reason, lines in summary["left_out"].items():
        if lines:
            say(f"  Left out {lines:,} {LEFT_OUT.get(reason, reason.replace('_', ' '))}.")
    sizes = ", ".join(
        f"{level['itemsets']:,} of size {level['size']}" for level in summary["levels"] if level["itemsets"]
    )
    say(f"Found {summary['itemsets']:,} itemsets in {summary['min_count']:,} or more baskets{sizes and ': '}{sizes}.")
    say(f"Found {summary['rules']:,} rules with a confidence of {summary['min_confidence']:g} or more.")
    _print_judging(summary)
    seconds = (run.finished_at - run.started_at).total_seconds()
    view = f"{run.settings['schema']}.top_rules"
    say(f'Published "{run.name}" as run {run.run_id} in {seconds:.1f} s. See basket rules, or the view {view}.')


def _print_judging(summary: dict[str, Any]) -> None:
    if summary["rules"] and "verdicts" in summary:
        top = summary["verdicts"].get("top", 0)
        say(f"  {top:,} of them {'is' if top == 1 else 'are'} on the short list.")
    if "substitutes" in summary:
        say(f"Found {summary['substitutes']:,} pairs of substitutes. See basket substitutes.")
    if "groups" in summary:
        groups = summary["groups"]
        say(
            f"Found {sum(group['rules'] for group in groups):,} rules in {len(groups):,} groups, and "
            f"{summary['differences']:,} real differences between them. See basket groups."
        )


def print_rules(rules: pa.Table, format: str, measures: Sequence[str] = ()) -> None:
    """`measures` are shown beside the usual ones."""
    if format != "table":
        print_data(rules, format)
        return
    rows = rules.to_pylist()
    if not rows:
        say("No rules match.")
        return
    usual = ["count", "confidence", "lift", "adjusted_lift", *MONEY, "explaining_category"]
    shown = [name for name in usual if any(row.get(name) is not None for row in rows)]
    shown += [name for name in dict.fromkeys(measures) if name not in shown]
    if any(row.get("verdict") not in (None, "top") for row in rows):
        shown = [*(name for name in shown if name != "verdict"), "verdict"]
    group = ["group_label"] if "group_label" in rules.column_names else []
    columns = [*group, "lhs_labels", "rhs_labels", *shown]
    if len(columns) <= MOST_COLUMNS:
        _print_columns(rows, columns)
    else:
        for position, row in enumerate(rows):
            if position:
                say()
            title = " ⇒ ".join(" + ".join(row[side]) for side in ("lhs_labels", "rhs_labels"))
            print_table([printable(title), ""], ([name, _shown(name, row[name])] for name in shown))
    if set(MONEY) & set(shown):
        say(
            "\nOpen revenue is the right side's median value in each basket that had the left side without it.\n"
            "It measures an association, and is not a promised gain."
        )


def print_differences(differences: pa.Table, format: str) -> None:
    columns = ["group_label", "lhs_labels", "rhs_labels", "count", "confidence", "other_confidence", "evidence"]
    _print_view(differences, format, columns, "No rule differs between the groups by more than chance allows for.")


def print_substitutes(pairs: pa.Table, format: str) -> None:
    columns = ["label", "other_label", "count", "expected_count", "adjusted_lift", "size_p_value"]
    _print_view(pairs, format, columns, "No popular pair is bought together far less than chance allows for.")


def print_itemsets(itemsets: pa.Table, format: str) -> None:
    _print_view(itemsets, format, ["labels", "size", "count", "support"], "No itemsets match.")


def _print_view(table: pa.Table, format: str, columns: list[str], if_empty: str) -> None:
    if format != "table":
        print_data(table, format)
    elif table.num_rows:
        _print_columns(table.to_pylist(), columns)
    else:
        say(if_empty)


def _print_columns(rows: list[dict[str, Any]], columns: list[str]) -> None:
    headers = [HEADERS.get(column, column.replace("_", " ")) for column in columns]
    print_table(headers, ([_shown(column, row[column]) for column in columns] for row in rows))


def _shown(column: str, value: Any) -> Any:
    if value is None:
        return None
    if column in SHARES:
        return format(value, SHARES[column])
    return round(value) if column in MONEY and value >= 100 else value
