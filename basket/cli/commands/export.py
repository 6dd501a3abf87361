from __future__ import annotations

from typing import Annotated, Literal

from typer import Option

from basket.cli import options
from basket.cli.output import say


def export(
    db: options.Db,
    out: Annotated[str | None, Option(metavar="FILE", help="Ends in .csv, .parquet or .pmml.")] = None,
    into: Annotated[str | None, Option(metavar="TABLE", help="Write this table instead of a file.")] = None,
    to: Annotated[str | None, Option(metavar="DB", help="The database of that table. Default: DB.")] = None,
    replace: options.Replace = False,
    view: Annotated[
        str, Option(metavar="NAME", help="rules, top_rules, itemsets, rule_items, segments, or another results view.")
    ] = "rules",
    format: Annotated[Literal["csv", "parquet", "pmml"] | None, Option(help="Default: what FILE ends in.")] = None,
    where: Annotated[str | None, Option(metavar="SQL", help="Only the rows that meet this condition.")] = None,
    name: options.Name = None,
    run: options.RunId = None,
    schema: options.Schema = "mined",
) -> None:
    """Write results to a CSV, Parquet or PMML file, or to a table.

    The file is replaced all at once, so a failure leaves the earlier one.

    \b
    Examples:
      basket export shop.duckdb --out rules.csv --where "lift >= 2"
      basket export shop.duckdb --out rules.pmml
      basket export shop.duckdb --view segments --out segments.parquet
      basket export results.duckdb --to sc://spark:15002 --into shop.rules
    """
    flags = dict(locals())
    from basket.runs.export.command import export
    from basket.runs.settings import ExportSettings

    done = export(flags.pop("db"), ExportSettings.from_flags(flags))
    say(f'Wrote {done.rows:,} rows of {done.view} ("{done.name}", run {done.run_id}) to {out or into}.')
