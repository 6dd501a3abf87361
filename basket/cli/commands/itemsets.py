from __future__ import annotations

from typing import Annotated, Literal

from typer import Option

from basket.cli import options
from basket.cli.mined import print_itemsets


def itemsets(
    db: options.Db,
    item: options.WithItem = None,
    only: Annotated[
        Literal["closed", "maximal", "generators"] | None, Option(help="Only the itemsets of this kind.")
    ] = None,
    sort: Annotated[str, Option(metavar="MEASURE", help="Highest first: count or size.")] = "count",
    limit: options.Limit = None,
    name: options.Name = None,
    run: options.RunId = None,
    schema: options.Schema = "mined",
    format: options.Format = "table",
) -> None:
    """Show the frequent itemsets of the newest run.

    \b
    Example:
      basket itemsets shop.duckdb --only maximal --sort size --limit 10
    """
    from basket.judging import commands as read
    from basket.runs.reading import ReadSettings

    flags = {"item": item, "only": only, "sort": sort, "name": name, "run": run, "schema": schema}
    settings = ReadSettings.from_flags(flags | {"limit": options.rows_to_print(limit, format)})
    print_itemsets(read.itemsets(db, settings), format)
