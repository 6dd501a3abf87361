from __future__ import annotations

from typing import Annotated

from typer import Argument, Option

from basket.cli import options
from basket.cli.output import print_data, say


def baskets(
    db: options.Db,
    rule_id: Annotated[str | None, Argument(metavar="[RULE_ID]", help="A rule's id, or the start of it.")] = None,
    lhs: Annotated[list[str] | None, Option(metavar="ITEM", help="Or its left side. Repeatable.")] = None,
    rhs: Annotated[list[str] | None, Option(metavar="ITEM", help="And its right side. Repeatable.")] = None,
    table: Annotated[str | None, Option(metavar="NAME", help="Default: the table that was mined.")] = None,
    limit: Annotated[
        int | None, Option(metavar="N", min=0, help="0 for all. Default: 20 in a table, else all.")
    ] = None,
    name: options.Name = None,
    run: options.RunId = None,
    results: Annotated[str | None, Option(metavar="DB", help="The database of the rules, if another.")] = None,
    schema: options.Schema = "mined",
    stream: options.Stream = False,
    format: options.Format = "table",
) -> None:
    """List the baskets behind a rule: those with its left side, and whether each has the right side.

    \b
    Examples:
      basket baskets shop.duckdb --lhs Gin --rhs "Tonic water"
      basket baskets shop.duckdb 77192dc2 --format csv
    """
    flags = dict(locals())
    from basket.mining.rule_baskets import baskets
    from basket.mining.settings import BasketsSettings

    del flags["db"], flags["format"], flags["limit"]
    found = baskets(db, BasketsSettings.from_flags(flags))
    print_data(found.slice(0, options.rows_to_print(limit, format) or None), format)
    if format == "table":
        both = sum(found["has_rhs"].to_pylist())
        say(f"{found.num_rows:,} baskets have the left side, {both:,} of them the right too.")
