"""How many of a product's customers buy it again, and how soon."""

from __future__ import annotations

from collections.abc import Sequence

from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.lines.fees import Fees
from basket.runs.findings import Findings
from basket.sequences.histories import Histories

# The curve of returns stops at the wait for which fewer than this share of the customers could be watched. Past it,
# one late return would stand for most of them.
LEAST_WATCHED = 0.2


def repurchases(histories: Histories, fees: Sequence[str] = ()) -> Query:
    """(item, customers, repeat_customers, repeat_rate, days_between). The histories must have times."""
    return render("sequences/repurchases", histories=histories, fees=list(fees), least_watched=LEAST_WATCHED)


def find_repurchases(database: Database, histories: Histories, fees: Fees) -> Findings:
    if histories.end is None:
        return Findings()
    table = database.materialize(repurchases(histories, fees.codes))
    return Findings(tables={"stored_repurchases": all_rows(table)})
