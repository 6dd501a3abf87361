"""Publishes a finished run in one transaction."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from basket.db.database import Database
from basket.db.quoting import Sql, without_secrets
from basket.db.templates import render
from basket.results.runs import Run, now
from basket.results.schema import Results

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Outcome:
    """What a run found. `tables` gives each stored table's rows, less run_id: a SELECT on the source, or Arrow."""

    name: str
    settings: dict[str, Any]
    summary: dict[str, Any]
    tables: Mapping[str, Sql | pa.Table]


def publish(source: Database, results: Results, kind: str, started_at: datetime, outcome: Outcome) -> Run:
    database = results.database
    with database.transaction():
        results.upgrade()
        run_id = database.value(f"SELECT coalesce(max(run_id), 0) + 1 FROM {results.table('stored_runs')}")
        for table, rows in outcome.tables.items():
            with ExitStack() as stack:
                if isinstance(rows, str) and source is not database:
                    rows = stack.enter_context(source.stream(rows))
                if not isinstance(rows, str):
                    rows = Sql(f"SELECT * FROM {database.register('incoming', rows)}")
                database.run(render("results/insert_rows", table=results.table(table), run_id=run_id, rows=rows))
        settings = {
            name: without_secrets(value) if isinstance(value, str) else value
            for name, value in outcome.settings.items()
        }
        run = Run(run_id, kind, outcome.name, started_at, now(), settings, outcome.summary)
        database.run(
            render(
                "results/insert_run",
                results=results,
                run=run,
                status="published",
                settings=json.dumps(run.settings, allow_nan=False),
                summary=json.dumps(run.summary, allow_nan=False),
            )
        )
        results.mark_current_runs()
    return run
