"""With --basket none every file's rows are new, but for those that the table already took from that very file."""

from __future__ import annotations

import pyarrow as pa

from basket.db.duckdb.database import DuckDB
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.load.arrivals import Arrival
from basket.load.compare import Changes
from basket.load.key import Compared
from basket.load.ledger import INHERITED, Ledger
from basket.load.target import TargetTable


def changes_by_edition(
    database: DuckDB,
    target: TargetTable,
    ledger: Ledger,
    columns: Compared,
    arrivals: list[Arrival],
    arriving: WorkTable,
) -> Changes:
    """Also records the arriving lines in the ledger, in place of those of earlier editions."""
    earlier = {
        arrival.record.file: [file.file for file in ledger.files if file.first_edition == arrival.record.first_edition]
        or [INHERITED] * arrival.may_be_inherited
        for arrival in arrivals
    }
    changes = Changes()
    if pairs := [{"file": file, "earlier": other} for file, others in earlier.items() for other in others]:
        registered = database.register("pairs", pa.Table.from_pylist(pairs))
        lines = database.materialize(
            render("load/editions:lines", arriving=arriving, recorded=ledger.lines, pairs=registered)
        )
        overlaps = {row["file"]: row for row in database.rows(render("load/editions:overlaps", lines=lines))}
        editions = []
        for arrival in arrivals:
            file = arrival.record.file
            counts = overlaps.get(file, {"shared": 0, "before": 0, "now": 0})
            # A name such as today.csv may be used again for other rows.
            compared = counts["before" if arrival.earlier else "now"]
            if arrival.is_complete_edition or 0 < compared <= 2 * counts["shared"]:
                editions.append(file)
                changes.repeated_lines += counts["shared"]
            else:
                arrival.record.first_edition = file
        if editions:
            gains = database.materialize(render("load/editions:changes", lines=lines, editions=editions))
            stored = database.materialize(
                render("load/digests:stored", table=target.relation, columns=columns, baskets=gains)
            )
            changes.to_remove = render("load/versions:changed_lines", lines=stored, changes=gains, count="removed")
            changes.to_add = database.materialize(
                render("load/versions:changed_lines", lines=arriving, changes=gains, count="added")
            )
            if outdated := [other for file in editions for other in earlier[file] if other != INHERITED]:
                ledger.forget_lines(outdated)
    ledger.add_lines(arriving)
    return changes
