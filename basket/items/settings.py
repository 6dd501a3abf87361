"""The options of `basket items`."""

from __future__ import annotations

from basket.runs.settings import ReadSettings
from basket.settings import option


class ItemsSettings(ReadSettings):
    sort: str | None = option(
        None,
        "MEASURE",
        "Highest first: count, customers, repeat_rate, revenue, rest_ratio, ... Default: partner_revenue, or count.",
    )
