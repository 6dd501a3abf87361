"""The settings of `basket report` and of its charts."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from basket.errors import InputError
from basket.settings import DEFAULT_SCHEMA, Settings


@dataclass(frozen=True, kw_only=True)
class ShownSettings(Settings):
    name: str | None = None
    run: int | None = None
    segments: str | None = None  # the name of the segmentation, where it differs
    categories: Any = None  # a table's name or a DataFrame: item, then category
    customer_ids: bool = False
    schema: str = DEFAULT_SCHEMA


@dataclass(frozen=True, kw_only=True)
class ChartSettings(ShownSettings):
    item: str | None = None


@dataclass(frozen=True, kw_only=True)
class ReportSettings(ShownSettings):
    out: str = "report.html"
    title: str | None = None

    def check(self) -> None:
        if Path(self.out).suffix.lower() not in (".html", ".htm"):
            raise InputError(f'--out "{self.out}" must end in .html.')
