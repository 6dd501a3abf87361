from __future__ import annotations

from typing import Annotated

from typer import Option

from basket.cli import options
from basket.cli.mined import print_rules


def rules(
    db: options.Db,
    all: Annotated[bool, Option("--all", help="Every rule, not only the short list.")] = False,
    item: options.WithItem = None,
    sort: Annotated[
        str | None,
        Option(metavar="MEASURE", help="Best first: lift, revenue, open_revenue, ... Default: rank; with --all, lift."),
    ] = None,
    measure: Annotated[
        list[str] | None, Option("--measure", metavar="MEASURE", help='Also show this measure, or "all". Repeatable.')
    ] = None,
    limit: options.Limit = None,
    name: options.Name = None,
    run: options.RunId = None,
    schema: options.Schema = "mined",
    format: options.Format = "table",
) -> None:
    """Show the short list: the rules that beat chance, basket size and their shorter forms.

    \b
    Examples:
      basket rules shop.duckdb --sort open_revenue --limit 10
      basket rules shop.duckdb --all --item "whole milk" --measure jaccard --format csv
    """
    flags = dict(locals())
    from basket.judging import commands as read
    from basket.runs.reading import ReadSettings, measure_name

    del flags["db"], flags["format"]
    found = read.rules(db, ReadSettings.from_flags(flags | {"limit": options.rows_to_print(limit, format)}))
    asked = [measure_name(name) for name in [*(measure or ()), *([sort] if sort else ())]]
    if "all" in asked:
        asked = found.column_names[found.column_names.index("count") :]
    print_rules(found, format, asked)
