from __future__ import annotations

from typing import Annotated, Literal

from typer import Option

from basket.cli import options
from basket.cli.mined import print_differences, print_rules


def groups(
    db: options.Db,
    show: Annotated[
        Literal["differences", "rules"], Option(help="The rules that really differ, or all rules of the groups.")
    ] = "differences",
    group: Annotated[str | None, Option("--group", metavar="GROUP", help="Only this group.")] = None,
    item: options.WithItem = None,
    sort: Annotated[str | None, Option(metavar="MEASURE", help="Default: evidence; for rules, lift.")] = None,
    limit: options.Limit = None,
    name: options.Name = None,
    run: options.RunId = None,
    schema: options.Schema = "mined",
    format: options.Format = "table",
) -> None:
    """Show how rules differ between the groups of basket mine --by.

    \b
    Examples:
      basket mine shop.duckdb --table sales --by store
      basket groups shop.duckdb
      basket groups shop.duckdb --show rules --group Leeds
    """
    from basket.judging import commands as read
    from basket.runs.reading import ReadSettings, measure_name

    flags = {"show": show, "group": group, "item": item, "sort": sort, "name": name, "run": run, "schema": schema}
    found = read.groups(db, ReadSettings.from_flags(flags | {"limit": options.rows_to_print(limit, format)}))
    if show == "rules":
        print_rules(found, format, [measure_name(sort)] if sort else [])
    else:
        print_differences(found, format)
