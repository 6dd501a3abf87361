"""Finished runs whose publish another process blocked. Each waits in a database file beside the results."""

from __future__ import annotations

import glob
import hashlib
import json
import logging
import re
from datetime import date, datetime
from pathlib import Path
from typing import Any

from basket.db.connect import open_database
from basket.db.database import Database
from basket.db.quoting import identifier
from basket.db.scratch import folder_in
from basket.db.templates import all_rows, render
from basket.runs.publish import Outcome, brought, masked, publish
from basket.runs.runs import Run, current_run
from basket.runs.schema import Results, revisions

log = logging.getLogger("basket")


def fingerprint(source: Database, path: Path | None, kind: str, settings: dict[str, Any]) -> str | None:
    """Equal for two runs that must give the same result; None where the file alone does not decide it."""
    if path is None:
        return None
    texts = " ".join(map(str, settings.values())).casefold()
    views = [row["name"].casefold() for row in source.rows(render("db/views"))]
    reads_a_frame = str(settings.get("table")).startswith("<")
    if reads_a_frame or re.search(r"\b(select|from|random|now|current_time\w*)\b", texts):
        return None
    if any(re.search(rf"(?<!\w){re.escape(view)}(?!\w)", texts) for view in views):
        return None
    files = [file.stat() for file in (path, Path(f"{path}.wal")) if file.exists()]
    stamps = [(status.st_size, status.st_mtime_ns) for status in files]
    return _digest(path.resolve(), stamps, date.today(), kind, settings)


def kept_files(results_file: Path, schema: str) -> list[Path]:
    return sorted(results_file.parent.glob(f"{glob.escape(_stem(results_file, schema))}-*"))


def is_kept(results_file: Path, schema: str, mark: str | None) -> bool:
    return mark is not None and any(file.name.endswith(mark) for file in kept_files(results_file, schema))


def keep(
    source: Database,
    results_file: Path,
    schema: str,
    kind: str,
    started_at: datetime,
    outcome: Outcome,
    mark: str | None,
) -> None:
    """Write the run whole. It replaces an older one of its kind and name, so that nights of waiting fill no disk."""
    stem = f"{_stem(results_file, schema)}-{_digest(kind, outcome.name)}"
    about = {
        "revision": revisions()[-1],
        "kind": kind,
        "started_at": started_at.isoformat(),
        "name": outcome.name,
        "settings": masked(outcome.settings),
        "summary": outcome.summary,
        "tables": list(outcome.tables),
    }
    with folder_in(results_file.parent) as folder:
        with open_database(folder / "kept.duckdb", "create") as database:
            for table, rows in outcome.tables.items():
                with brought(database, source, rows) as here:
                    database.run(render("db/create_table", table=identifier(table), rows=here))
            database.run(render("runs/keep_about", about=json.dumps(about, allow_nan=False)))
            database.run("CHECKPOINT")
        older = [file for file in kept_files(results_file, schema) if file.name.startswith(stem)]
        file = (folder / "kept.duckdb").replace(results_file.with_name(f"{stem}-{mark or 'x'}"))
    for other in set(older) - {file}:
        other.unlink(missing_ok=True)


def publish_kept(results: Results, results_file: Path, mark: str | None) -> Run | None:
    """Publish all that wait. Returns the run with that fingerprint, if it is among them."""
    same = None
    for file in kept_files(results_file, results.schema):
        run = _publish(results, file)
        file.unlink()
        if mark is not None and file.name.endswith(mark):
            same = run
    return same


def _publish(results: Results, file: Path) -> Run | None:
    with open_database(file, "read") as kept:
        about = json.loads(kept.value("SELECT about FROM about"))
        kind, name, started_at = about["kind"], about["name"], datetime.fromisoformat(about["started_at"])
        results.upgrade()
        current = current_run(results, kind, name)
        overtaken = current is not None and (
            current.started_at >= started_at or current.job not in (None, about["settings"].get("job"))
        )
        if overtaken or about["revision"] != revisions()[-1]:
            log.info('The kept run of basket %s "%s" is out of date, and was dropped.', kind, name)
            return None
        tables = {table: all_rows(identifier(table)) for table in about["tables"]}
        run = publish(kept, results, kind, started_at, Outcome(name, about["settings"], about["summary"], tables))
    log.info('Published run %d of basket %s "%s", which was kept when the results were in use.', run.run_id, kind, name)
    return run


def _stem(results_file: Path, schema: str) -> str:
    return f"{results_file.name}.kept-{_digest(schema.lower())[:4]}"


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str, sort_keys=True).encode()).hexdigest()[:16]
