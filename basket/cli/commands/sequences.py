"""Prints `basket rules --next`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basket.cli.output import print_data, print_table, say

if TYPE_CHECKING:
    import pyarrow as pa


def print_next_rules(rules: pa.Table, format: str) -> None:
    if format != "table":
        print_data(rules, format)
        return
    rows = rules.to_pylist()
    if not rows:
        say("No such rule: customers' tastes, their amount of shopping and the season explain what they buy next.")
        return
    print_table(
        ["who first buy", f"buy within {rows[0]['period']}", "customers", "of", "confidence", "lift", "median days"],
        (
            [
                *(row[column] for column in ("lhs_labels", "rhs_labels", "customers", "lhs_customers")),
                f"{row['confidence']:.0%}",
                row["lift"],
                round(row["median_days"]),
            ]
            for row in rows
        ),
    )
