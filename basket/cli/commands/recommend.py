"""`basket recommend`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basket.cli.command import CliSession, Format
from basket.cli.output import print_data, print_table, say
from basket.recommend.settings import RecommendSettings

if TYPE_CHECKING:
    import pyarrow as pa


def recommend(db: CliSession, settings: RecommendSettings, format: Format = "table") -> None:
    """Recommend items for a cart, for a table of carts, or for every customer.

    Each item comes with its reason: a rule, or the customer's own habit. Best-sellers fill the list.

    \b
    Examples:
      basket recommend shop.duckdb "whole milk" yogurt --limit 5
      basket recommend shop.duckdb yogurt --for 17850
      basket recommend shop.duckdb --table open_carts --format csv
      basket recommend shop.duckdb --customers --out next_best.parquet
      basket recommend shop.duckdb --customers --offer again --out due.csv
    """
    recommended = db.recommend(**settings.flags)
    if isinstance(recommended, int):
        say(f"Wrote {recommended:,} recommendations to {settings.out or settings.into}.")
    elif format == "table":
        _print_for_people(recommended)
    else:
        print_data(recommended, format)


def _print_for_people(recommended: pa.Table) -> None:
    if not recommended.num_rows:
        say("There is nothing to recommend.")
        return
    columns = recommended.column_names[: recommended.column_names.index("label") + 1]
    if recommended["item"].equals(recommended["label"]):
        columns.remove("label")
    if "reason" in recommended.column_names:
        columns += [name for name in ("reason", "due") if name in recommended.column_names]
        shown = (
            [row[c] if c == "rank" or row[c] is None else str(row[c]) for c in columns]
            for row in recommended.to_pylist()
        )
        print_table(columns, shown)
        return
    print_table(
        [*columns, "because of", "count", "confidence", "lift"],
        (
            [
                *(row[column] if column == "rank" else str(row[column]) for column in columns),
                row["lhs_labels"] or "(best-seller)",
                row["count"],
                row["confidence"] and f"{row['confidence']:.0%}",
                row["lift"],
            ]
            for row in recommended.to_pylist()
        ),
    )
