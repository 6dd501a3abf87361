from __future__ import annotations

from typing import Annotated, Literal

from typer import Option

from basket.cli import options as shared
from basket.cli.output import print_data

Shown = Literal["profiles", "traits", "members", "memberships", "features", "scores", "merges", "k-distances"]


def segments(
    db: shared.Db,
    name: shared.Name = None,
    show: Annotated[Shown, Option(help="What to print.")] = "profiles",
    format: shared.Format = "table",
    run_id: shared.RunId = None,
    schema: shared.Schema = "mined",
) -> None:
    """Show published segments: their profiles, members or scores.

    \b
    Example:
      basket segments shop.duckdb
      basket segments shop.duckdb --show members --format csv
    """
    from basket.cli.segment_output import print_segments
    from basket.segments import command as workflow

    if (show, format) == ("profiles", "table"):
        print_segments(db, schema, name, run_id)
    else:
        print_data(workflow.segments(db, name, show=show, schema=schema, run_id=run_id), format)
