"""`basket demo`."""

from __future__ import annotations

from typing import Annotated

from typer import Argument

from basket.cli.command import CliSession
from basket.cli.commands.judging import print_rules
from basket.cli.commands.mining import print_summary
from basket.cli.commands.segments import print_segments
from basket.cli.output import say
from basket.settings import Schema


def demo(
    settings: Schema,
    file: Annotated[str, Argument(metavar="[DB]", help="The DuckDB file to make or add to.")] = "demo.duckdb",
) -> None:
    """Generate a synthetic shop, mine it, segment its customers and show the results.

    \b
    Example:
      basket demo
    """
    session = CliSession(file, None, settings.schema)
    mined, segmented = session.demo()
    print_summary(mined)
    say()
    print_rules(mined.rules(limit=10), "table")
    say()
    print_segments(segmented, settings.schema)
    say(f"\nThe shop is synthetic. Next: basket rules {file} --name {mined.name} --sort confidence")
