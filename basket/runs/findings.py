"""What one stage adds to a run."""

from __future__ import annotations

from dataclasses import dataclass, field

from basket.db.templates import Query
from basket.runs.summaries import MiningSummary


@dataclass(frozen=True)
class Findings:
    summary: MiningSummary = field(default_factory=MiningSummary)
    tables: dict[str, Query] = field(default_factory=dict)  # for each stored table, a SELECT of its rows

    def __or__(self, other: Findings) -> Findings:
        return Findings(self.summary | other.summary, self.tables | other.tables)
