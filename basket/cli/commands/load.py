from typing import Annotated, Literal

from typer import Argument, Option

from basket.cli import options
from basket.cli.output import say, to_json


def load(
    db: options.Db,
    file: Annotated[
        list[str],
        Argument(metavar="FILE...", help="CSV, TSV, JSON Lines, Parquet or Excel files, or globs.", show_default=False),
    ],
    table: Annotated[str, Option(metavar="NAME", help="The table to load into.", show_default=False)],
    layout: Annotated[
        Literal["lines", "baskets", "matrix"],
        Option(help="A row is an order line (or any record), a list of items, or a 0/1 cell for each item."),
    ] = "lines",
    append: Annotated[bool, Option("--append", help="Add to the table. Baskets that it has are skipped.")] = False,
    replace: Annotated[bool, Option("--replace", help="Overwrite the table.")] = False,
    replace_baskets: Annotated[
        bool, Option("--replace-baskets", help="Add to the table, and overwrite baskets whose lines have changed.")
    ] = False,
    basket: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help='The basket key; repeat it for several columns. "none" adds every row.'),
    ] = None,
    sheet: Annotated[list[str] | None, Option(metavar="NAME", help="The sheet to read. Repeatable.")] = None,
    encoding: Annotated[str, Option(metavar="NAME", help="Such as cp1252 or utf-16.")] = "utf-8",
    delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="A character, tab or space. Default: found from the file.")
    ] = None,
    no_quotes: Annotated[bool, Option("--no-quotes", help="Take quotes for ordinary characters.")] = False,
    skip: Annotated[
        int | None, Option(metavar="N", help="The number of lines above the table. Default: found from the file.")
    ] = None,
    columns: Annotated[str | None, Option(metavar="A,B,C", help="The column names of a file without a header.")] = None,
    decimal: Annotated[str | None, Option(metavar="MARK", help="The decimal mark: . or ,")] = None,
    date_format: Annotated[str | None, Option(metavar="FORMAT", help="Such as %d/%m/%Y or %m/%d/%Y.")] = None,
    text: Annotated[list[str] | None, Option(metavar="COLUMN", help="Keep this column as text. Repeatable.")] = None,
    number: Annotated[list[str] | None, Option(metavar="COLUMN", help="This column holds numbers. Repeatable.")] = None,
    date: Annotated[list[str] | None, Option(metavar="COLUMN", help="This column holds dates. Repeatable.")] = None,
    format: Annotated[Literal["table", "json"], Option(help="How to print the summary.")] = "table",
) -> None:
    """Load files into a table, all or nothing. Creates DB if need be.

    \b
    Example:
      basket load shop.duckdb orders.csv --table sales
      basket load shop.duckdb "exports/*.xlsx" --table sales --append
      basket load shop.duckdb baskets.txt --table carts --layout baskets
    """
    flags = {name: value for name, value in locals().items() if name not in ("db", "format")}
    from dataclasses import asdict

    from basket.load.command import LoadSettings
    from basket.load.command import load as load_files
    from basket.load.grid import counted

    summary = load_files(db, LoadSettings.from_flags(flags))
    if format == "json":
        say(to_json(asdict(summary)))
        return
    source = f" from {len(summary.files):,} files" if len(summary.files) > 1 else ""
    total = f", which now has {summary.table_rows:,}" if summary.table_rows != summary.rows_loaded else ""
    say(f'Loaded {counted(summary.rows_loaded, "row")}{source} into "{summary.table}"{total}.')
    if summary.baskets_skipped:
        say(f"Skipped {counted(summary.baskets_skipped, 'basket')} already loaded and unchanged.")
    if summary.baskets_replaced:
        say(f"Replaced {counted(summary.baskets_replaced, 'changed basket')}.")
    say("Columns: " + ", ".join(f"{name} {type_}" for name, type_ in summary.columns.items()))
