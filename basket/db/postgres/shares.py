"""Runs the shares of a query in parallel workers.

A worker cannot read a temporary table, so the query reads unlogged copies. They are made and dropped within one
transaction. So no other session ever sees them, and the server itself removes them if the client is killed.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from basket.db.database import Database
from basket.db.quoting import identifier
from basket.db.templates import Template, render
from basket.db.work_tables import WORK_PREFIX, WorkTable

MOST_SHARES = 4  # the server starts only one more worker for twice as many
LEAST_STEPS = 400_000  # fewer do not repay the copies and the start of the workers


class Share(NamedTuple):
    number: int
    of: int


def in_workers(
    database: Database, query: Template, steps: float, work_tables: Iterable[WorkTable], *, numbered: bool
) -> WorkTable | None:
    """None where the work is small, the server gives no workers, or the role has no schema of ours to write to."""
    if steps < LEAST_STEPS:
        return None
    resources = database.row(render("db/shares:resources"))
    if not resources["workers"] or not (resources["may_create_schema"] or resources["results_schema"]):
        return None
    count = min(resources["workers"] + 1, MOST_SHARES)
    shares = [database.text(query.with_values(share=Share(number, count))) for number in range(count)]
    own_name = f"{WORK_PREFIX}{resources['process']}"
    schema = own_name if resources["may_create_schema"] else resources["results_schema"]
    read = [table for table in work_tables if re.search(rf"\b{table}\b", shares[0])]
    copies = {table: identifier(schema, f"{own_name}_{table.removeprefix(WORK_PREFIX)}") for table in read}
    made = {"new_schema": identifier(schema) if resources["may_create_schema"] else None, "copies": copies}
    with database.transaction():
        database.run(render("db/shares:prepare", **made))
        table = database.materialize(render("db/shares:shares", queries=shares, copies=copies), numbered=numbered)
        database.run(render("db/shares:clear", **made))
    return table
