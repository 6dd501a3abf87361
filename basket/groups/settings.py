"""The options of `basket groups`."""

from __future__ import annotations

from basket.runs.settings import ReadSettings
from basket.settings import (
    option,
)


class GroupsSettings(ReadSettings):
    show: str = option(
        "differences",
        None,
        "The rules that really differ, or the trusted rules of the groups.",
        choices=("differences", "rules"),
    )
    all: bool = option(False, None, "With --show rules: every rule, not only the trusted ones.")
    group: str | None = option(None, "GROUP", "Only this group.")
    sort: str | None = option(None, "MEASURE", "Default: evidence; for rules, extra_revenue, or with --all lift.")
