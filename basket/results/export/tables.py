"""Writes a query's rows as CSV or Parquet, straight from the database."""

from __future__ import annotations

from pathlib import Path

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import render
from basket.results.export.files import replacing


def write_table(database: Database, rows: Sql, path: Path, format: str) -> int:
    """Returns the number of rows."""
    columns = database.columns(Sql(f"(\n{rows}\n)"))
    with replacing(path) as draft:
        return database.value(render(f"export/{format}", rows=rows, columns=columns, file=str(draft)))
