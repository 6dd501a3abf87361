"""What one stage adds to a run."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from basket.db.templates import Query


@dataclass(frozen=True)
class Findings:
    summary: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Query] = field(default_factory=dict)  # for each stored table, a SELECT of its rows

    def __or__(self, other: Findings) -> Findings:
        return Findings(self.summary | other.summary, self.tables | other.tables)
