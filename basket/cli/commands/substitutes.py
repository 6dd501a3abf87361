from __future__ import annotations

from typing import Annotated

from typer import Option

from basket.cli import options
from basket.cli.mined import print_substitutes


def substitutes(
    db: options.Db,
    item: options.WithItem = None,
    sort: Annotated[str, Option(metavar="MEASURE", help="shortfall, adjusted_lift or size_p_value.")] = "shortfall",
    limit: options.Limit = None,
    name: options.Name = None,
    run: options.RunId = None,
    schema: options.Schema = "mined",
    format: options.Format = "table",
) -> None:
    """Show popular pairs that are bought together far less than chance allows for.

    \b
    Example:
      basket mine shop.duckdb --table sales --substitutes
      basket substitutes shop.duckdb --limit 10
    """
    from basket.judging import commands as read
    from basket.runs.reading import ReadSettings

    flags = {"item": item, "sort": sort, "name": name, "run": run, "schema": schema}
    settings = ReadSettings.from_flags(flags | {"limit": options.rows_to_print(limit, format)})
    print_substitutes(read.substitutes(db, settings), format)
