"""The one way back to the lines that a published run was made from."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict
from typing import Any

from basket.db.templates import Query, render
from basket.errors import InputError
from basket.lines.lines import LOOKUPS, Lines
from basket.lines.settings import BasketSettings
from basket.runs.findings import Findings
from basket.runs.runs import Run
from basket.runs.schema import Results
from basket.runs.summaries import MiningSummary
from basket.settings import HOW_TO_RUN

_frame_of_lines: ContextVar[Any] = ContextVar("frame_of_lines", default=None)


def frame_tables(lines: Lines) -> dict[str, Query]:
    """What a run stores so that `reopen` has its lookup tables, where those were DataFrames."""
    return {"stored_frames": render("lines/frames:stored", frames=lines.frames)} if lines.frames else {}


def line_findings(lines: Lines, items: Query) -> Findings:
    """What a mining run stores about its lines. `items` has the code and kind of each item in a basket."""
    tables = frame_tables(lines)
    if lines.catalogue is not None:
        tables["stored_item_categories"] = render("lines/catalogue:stored", catalogue=lines.catalogue, items=items)
    summary: MiningSummary = {"reading": asdict(lines.reading)}
    if lines.reading.left_out:  # mining counts only the lines that no status rules out
        summary["lines"] = lines.reading.lines
    if lines.reading.tables:
        summary["unmatched"] = {alias: join.unmatched for alias, join in lines.reading.tables.items()}
    return Findings(summary, tables)


def reopen(results: Results, run: Run, **given: Any) -> dict[str, Any]:
    """The flags that read a run's lines as it did. Those that are `given`, and not None, go before the run's."""
    given = {name: value for name, value in given.items() if value is not None}
    names = BasketSettings.options().keys() - {"name", *HOW_TO_RUN, *given}
    if given.keys() & {"table", "query"}:
        names -= {"table", "query"}
    flags = {name: run.settings[name] for name in names & run.settings.keys()}
    for name, value in flags.items():
        if name in ("table", *LOOKUPS) and was_frame(value):
            flags[name] = _stored_frame(results, run, name)
    return flags | given


@contextmanager
def with_frame(frame: Any) -> Iterator[None]:
    """Lets `reopen` give the DataFrame that a run read, which the results do not keep."""
    token = _frame_of_lines.set(frame)
    try:
        yield
    finally:
        _frame_of_lines.reset(token)


def was_frame(setting: object) -> bool:
    """A stored setting names a DataFrame by its type, as "<DataFrame>"."""
    return isinstance(setting, str) and setting.startswith("<") and setting.endswith(">")


def _stored_frame(results: Results, run: Run, setting: str) -> Any:
    import pyarrow as pa

    if setting == "table" and (frame := _frame_of_lines.get()) is not None:
        return frame
    rows = results.database.rows(
        render("lines/frames:of_run", results=results.tables, run_id=run.run_id, setting=setting)
    )
    if not rows:
        remedy = "Pass it again as the table" if setting == "table" else "Run it again, which keeps the DataFrame"
        raise InputError(f'The {setting} of "{run.name}" was a DataFrame, which is not kept. {remedy}.')
    columns = zip(*(row["cells"] for row in rows), strict=True)
    return pa.table([pa.array(column, pa.string()) for column in columns], names=rows[0]["column_names"])
