"""Finds the lines that a published run was mined from."""

from __future__ import annotations

from typing import Any

from basket.errors import InputError
from basket.runs.runs import Run


def source_of(run: Run) -> dict[str, Any]:
    """The flags that read those lines again."""
    table = run.settings["table"]
    if isinstance(table, str) and table.startswith("<") and table.endswith(">"):
        raise InputError(f'"{run.name}" was mined from a DataFrame, which is not kept. Pass it again as the table.')
    return {name: run.settings[name] for name in ("table", "query", "where")}
