"""Arguments and flags that several commands share."""

from __future__ import annotations

from typing import Annotated, Literal

from typer import Argument, Option

Db = Annotated[
    str, Argument(metavar="DB", help="A DuckDB file, a SQLAlchemy URL, or a Spark Connect URL.", show_default=False)
]

Table = Annotated[str | None, Option(metavar="NAME", help="The table or view to read.")]
Query = Annotated[str | None, Option(metavar="SQL", help="A SELECT to read instead of a table.")]
Where = Annotated[str | None, Option(metavar="SQL", help="Read only the rows that meet this condition.")]

Basket = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="The basket id. Repeat it for a key of several columns."),
]
Item = Annotated[str | None, Option(metavar="COLUMN", help="The item code.")]
Label = Annotated[str | None, Option(metavar="COLUMN", help="A readable name of the item.")]
Quantity = Annotated[str | None, Option(metavar="COLUMN", help="Units bought; below zero for returns.")]
Price = Annotated[str | None, Option(metavar="COLUMN", help="The price of one unit.")]
Amount = Annotated[str | None, Option(metavar="COLUMN", help="The value of the whole line.")]
Customer = Annotated[str | None, Option(metavar="COLUMN", help="The customer id.")]
Time = Annotated[str | None, Option(metavar="COLUMN", help="The date or time of the sale.")]
ItemMap = Annotated[
    str | None, Option(metavar="TABLE", help="A table of two columns: a code, and the code to count it as.")
]
FoldCase = Annotated[
    bool, Option("--fold-case", help="Merge item codes that differ only in letter case or outer spaces.")
]

NewName = Annotated[str | None, Option("--name", metavar="NAME", help="The name of the results. Default: the table's.")]
Results = Annotated[str | None, Option(metavar="DB", help="Put the results in this database, and open DB read-only.")]
Schema = Annotated[str, Option(metavar="NAME", help="The schema of the results.")]
Stream = Annotated[
    bool, Option("--stream", help="Copy the needed columns from the server to a temporary DuckDB, and work there.")
]
Replace = Annotated[bool, Option("--replace", help="Replace the table of --into, if it exists.")]
MemoryLimit = Annotated[str | None, Option(metavar="SIZE", help="Such as 2GB. Past it, work spills to disk.")]
Threads = Annotated[int | None, Option(metavar="N", help="Default: all cores.")]

Name = Annotated[str | None, Option("--name", metavar="NAME", help="Which results, where there are several.")]
RunId = Annotated[int | None, Option("--run", metavar="ID", help="Read this run, not the newest.")]
Format = Annotated[Literal["table", "csv", "json"], Option(help="How to print.")]
WithItem = Annotated[
    list[str] | None, Option("--item", metavar="ITEM", help="Only those with this item, by code or label. Repeatable.")
]
Limit = Annotated[
    int | None, Option(metavar="N", help="How many to print; 0 for all. Default: 20 in a table, otherwise all.")
]
ShowSql = Annotated[
    str | None, Option(metavar="FILE", help="Write the statements that ran, with their times, to this script.")
]

TABLE_ROWS = 20


def rows_to_print(limit: int | None, format: str) -> int | None:
    return TABLE_ROWS if limit is None and format == "table" else limit
