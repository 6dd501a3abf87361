from __future__ import annotations

from typing import Annotated

from typer import Option

from basket.cli import options as shared


def assign(
    db: shared.Db,
    name: shared.Name = None,
    table: Annotated[str | None, Option(metavar="NAME", help="The table to read. Default: that of the fit.")] = None,
    query: shared.Query = None,
    where: shared.Where = None,
    as_of: Annotated[
        str | None, Option(metavar="DATE", help="Count recency from this day. Default: the data's last.")
    ] = None,
    update: Annotated[
        bool, Option("--update", help="Place known customers anew from other order lines than the fit's.")
    ] = False,
    results: shared.Results = None,
    schema: shared.Schema = "mined",
    stream: shared.Stream = False,
    memory_limit: shared.MemoryLimit = None,
    threads: shared.Threads = None,
) -> None:
    """Place customers in the stored segments, without refitting.

    \b
    Example:
      basket assign shop.duckdb
      basket assign shop.duckdb --name customers --table new_customers
    """
    flags = {flag: value for flag, value in locals().items() if flag != "db"}

    from basket.cli.segment_output import print_segments
    from basket.segments import assign as workflow
    from basket.segments.settings import AssignSettings

    run = workflow.assign(db, AssignSettings.from_flags(flags))
    print_segments(results or db, schema, run_id=run.run_id)
