from __future__ import annotations

from typing import Annotated

from typer import Option

from basket.cli import options
from basket.cli.mined import print_rules


def rules(
    db: options.Db,
    item: options.WithItem = None,
    sort: Annotated[str, Option(metavar="MEASURE", help="Highest first: lift, confidence, support, ...")] = "lift",
    limit: options.Limit = None,
    name: options.Name = None,
    run: options.RunId = None,
    schema: options.Schema = "mined",
    format: options.Format = "table",
) -> None:
    """Show the rules of the newest run.

    \b
    Examples:
      basket rules shop.duckdb --sort confidence --limit 10
      basket rules shop.duckdb --item "whole milk" --format csv
    """
    from basket.results.reading import ReadSettings
    from basket.workflows import read

    flags = {"item": item, "sort": sort, "name": name, "run": run, "schema": schema}
    settings = ReadSettings.from_flags(flags | {"limit": options.rows_to_print(limit, format)})
    print_rules(read.rules(db, settings), format, sort)
