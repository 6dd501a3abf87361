"""The settings of `basket mine` that concern judging."""

from __future__ import annotations

from dataclasses import dataclass, fields

from basket.errors import InputError
from basket.mining.settings import MineSettings

MOST_POPULAR_ITEMS = 2_000


@dataclass(frozen=True, kw_only=True)
class JudgeSettings(MineSettings):
    significance: float = 0.05
    examine: str = "promising"
    substitutes: bool = False
    popular_items: int = 200
    by: str | None = None
    group_min_count: int | None = None

    @classmethod
    def of(cls, settings: MineSettings) -> JudgeSettings:
        if isinstance(settings, JudgeSettings):
            return settings
        return cls(**{field.name: getattr(settings, field.name) for field in fields(MineSettings)})

    def check(self) -> None:
        super().check()
        if not 0 < self.significance < 1:
            raise InputError(f"--significance {self.significance:g} is not between 0 and 1. For 5 %, pass 0.05.")
        self.require_one_of("examine", "promising", "all", "none")
        self.require_at_least(2, "popular_items")
        self.require_at_least(1, "group_min_count")
        if self.popular_items > MOST_POPULAR_ITEMS:
            raise InputError(f"--popular-items {self.popular_items} is too large. Pass {MOST_POPULAR_ITEMS} or less.")
        if self.group_min_count is not None and self.by is None:
            raise InputError("--group-min-count needs groups. Name their column with --by.")
