from __future__ import annotations

from typing import Annotated

from typer import Argument

from basket.cli import options
from basket.cli.mined import print_rules, print_summary
from basket.cli.output import say


def demo(
    db: Annotated[str, Argument(metavar="[DB]", help="The DuckDB file to make or add to.")] = "demo.duckdb",
    schema: options.Schema = "mined",
) -> None:
    """Generate a synthetic shop, mine it, segment its customers and show the results.

    \b
    Example:
      basket demo
    """
    from basket.cli.segment_output import print_segments
    from basket.demo.command import demo
    from basket.judging import commands as read
    from basket.runs.reading import ReadSettings

    mined, segmented = demo(db, schema)
    print_summary(mined)
    say()
    print_rules(read.rules(db, ReadSettings(run=mined.run_id, schema=schema, limit=10)), "table")
    say()
    print_segments(db, schema, run_id=segmented.run_id)
    say(f"\nThe shop is synthetic. Next: basket rules {db} --name {mined.name} --sort confidence")
