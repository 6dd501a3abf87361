from __future__ import annotations

from typing import Annotated

from typer import Option

from basket.cli import options
from basket.cli.output import say


def report(
    db: options.Db,
    out: Annotated[str, Option(metavar="FILE", help="Ends in .html.")] = "report.html",
    title: Annotated[str | None, Option(metavar="TEXT", help="The heading. Default: the name of the results.")] = None,
    name: options.Name = None,
    run: options.RunId = None,
    segments: Annotated[
        str | None, Option(metavar="NAME", help="The segmentation to show, if its name differs from the rules'.")
    ] = None,
    categories: Annotated[
        str | None, Option(metavar="TABLE", help="For the matrix: a table of two columns, an item and its category.")
    ] = None,
    customer_ids: Annotated[bool, Option("--customer-ids", help="Allow customer ids in the file.")] = False,
    schema: options.Schema = "mined",
) -> None:
    """Write rules and segments to one HTML file that works offline.

    The file is replaced all at once, so a failure leaves the earlier one.

    \b
    Examples:
      basket report shop.duckdb --out report.html
      basket report shop.duckdb --out spring.html --name spring --title "Spring range"
    """
    flags = dict(locals())
    from basket.report.command import report
    from basket.report.settings import ReportSettings

    done = report(flags.pop("db"), ReportSettings.from_flags(flags))
    best = f" It shows the best {done.rules_shown:,} of {done.rules:,} rules." if done.rules_shown < done.rules else ""
    say(f"Wrote {out} ({done.bytes / 1e6:.1f} MB). Open it in a browser.{best}")
