"""The options of `basket run`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

from basket.settings import REQUIRED, Settings, option


class JobSettings(Settings, kw_only=False):
    path: Any = option(REQUIRED, "JOB.toml", "The job file.", argument=True)
    _: KW_ONLY
    step: Sequence[str] = option((), "STEP", "Run only this step, such as mine. Repeatable.")
    dry_run: bool = option(False, None, "Check the job against its files and tables, and change nothing.")
    accept_shrink: bool = option(False, None, "Publish though the source has shrunk, or lost a column or table.")
