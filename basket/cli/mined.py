"""Prints what mining found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basket.cli.output import print_data, print_table, say

if TYPE_CHECKING:
    import pyarrow as pa

    from basket.results.runs import Run

LEFT_OUT = {
    "no_basket": "without a basket id",
    "no_item": "without an item",
    "no_quantity": "without a quantity",
    "returned": "returned or cancelled (net quantity not above zero)",
    "repeated": "repeating an item of their basket",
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
    seconds = (run.finished_at - run.started_at).total_seconds()
    view = f"{run.settings['schema']}.rules"
    say(f'Published "{run.name}" as run {run.run_id} in {seconds:.1f} s. See basket rules, or the view {view}.')


def print_rules(rules: pa.Table, format: str, sort: str) -> None:
    if format != "table":
        print_data(rules, format)
    elif not rules.num_rows:
        say("No rules match.")
    else:
        extra = [] if sort in ("count", "support", "confidence", "lift") else [sort]
        print_table(
            ["baskets with", "also have", "count", "support", "confidence", "lift", *extra],
            (
                [
                    rule["lhs_labels"],
                    rule["rhs_labels"],
                    rule["count"],
                    f"{rule['support']:.2%}",
                    f"{rule['confidence']:.0%}",
                    rule["lift"],
                    *(rule[measure] for measure in extra),
                ]
                for rule in rules.to_pylist()
            ),
        )


def print_itemsets(itemsets: pa.Table, format: str) -> None:
    if format != "table":
        print_data(itemsets, format)
    elif not itemsets.num_rows:
        say("No itemsets match.")
    else:
        print_table(
            ["items", "size", "count", "support"],
            ([row["labels"], row["size"], row["count"], f"{row['support']:.2%}"] for row in itemsets.to_pylist()),
        )
