from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from basket.cli import options
from basket.cli.output import print_data, print_table, say

if TYPE_CHECKING:
    import pyarrow as pa


def recommend(
    db: options.Db,
    items: Annotated[list[str] | None, Argument(metavar="[ITEM]...", help="The cart, by code or label.")] = None,
    limit: Annotated[int, Option(metavar="N", help="How many for each cart; 0 for all.")] = 10,
    without: Annotated[list[str] | None, Option(metavar="ITEM", help="Never recommend this. Repeatable.")] = None,
    skip_unknown: Annotated[bool, Option("--skip-unknown", help="Go on without items that were never mined.")] = False,
    table: Annotated[str | None, Option(metavar="NAME", help="Many carts: a row for each cart and item.")] = None,
    query: options.Query = None,
    where: options.Where = None,
    customers: Annotated[
        bool, Option("--customers", help="For every customer, from all they bought. Default table: the one mined.")
    ] = False,
    basket: options.Basket = None,
    item: options.Item = None,
    quantity: options.Quantity = None,
    customer: options.Customer = None,
    out: Annotated[str | None, Option(metavar="FILE", help="For many carts: write a .csv or .parquet file.")] = None,
    into: Annotated[str | None, Option(metavar="TABLE", help="For many carts: write a table beside them.")] = None,
    replace: options.Replace = False,
    name: options.Name = None,
    run: options.RunId = None,
    results: Annotated[
        str | None, Option(metavar="DB", help="The database of the rules, if not that of the carts.")
    ] = None,
    schema: options.Schema = "mined",
    stream: options.Stream = False,
    memory_limit: options.MemoryLimit = None,
    threads: options.Threads = None,
    format: options.Format = "table",
) -> None:
    """Recommend items for a cart, for a table of carts, or for every customer.

    Each item comes with the rule that explains it. Where rules run out, best-sellers fill the list.

    \b
    Examples:
      basket recommend shop.duckdb "whole milk" yogurt --limit 5
      basket recommend shop.duckdb --table open_carts --format csv
      basket recommend shop.duckdb --customers --out next_best.parquet
    """
    flags = dict(locals())
    from basket.recommend.command import recommend
    from basket.recommend.settings import RecommendSettings

    del flags["db"], flags["format"]
    recommended = recommend(db, RecommendSettings.from_flags(flags))
    if isinstance(recommended, int):
        say(f"Wrote {recommended:,} recommendations to {out or into}.")
    elif format == "table":
        _print_for_people(recommended)
    else:
        print_data(recommended, format)


def _print_for_people(recommended: pa.Table) -> None:
    if not recommended.num_rows:
        say("There is nothing to recommend.")
        return
    shown = recommended.column_names[: recommended.column_names.index("label") + 1]
    if recommended["item"].equals(recommended["label"]):
        shown.remove("label")
    print_table(
        [*shown, "because of", "count", "confidence", "lift"],
        (
            [
                *(row[column] if column == "rank" else str(row[column]) for column in shown),
                row["lhs_labels"] or "(best-seller)",
                row["count"],
                row["confidence"] and f"{row['confidence']:.0%}",
                row["lift"],
            ]
            for row in recommended.to_pylist()
        ),
    )
