"""The settings of `basket mine`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from basket.errors import InputError
from basket.lines.settings import BasketSettings
from basket.settings import DEFAULT_SCHEMA, Settings

DEFAULT_CONFIDENCE = 0.25
DEFAULT_MAX_ITEMSETS = 10_000_000


@dataclass(frozen=True, kw_only=True)
class MineSettings(BasketSettings):
    min_support: float | None = None
    min_count: int | None = None
    min_confidence: float | None = None
    max_length: int | None = None
    max_rhs: int = 1
    top_k: int | None = None
    lhs: tuple[str, ...] = ()
    rhs: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_itemsets: int = DEFAULT_MAX_ITEMSETS
    refresh: bool = False
    # These overrule the planner, for tests and benchmarks.
    bitmaps: str | None = None
    pairs: str | None = None

    @property
    def proposes_support(self) -> bool:
        return self.min_support is None and self.min_count is None and self.top_k is None

    def check(self) -> None:
        super().check()
        self.refuse_both("min_support", "min_count")
        self.require_at_least(1, "min_count", "max_length", "max_rhs", "top_k", "max_itemsets")
        support, confidence = self.min_support, self.min_confidence
        if support is not None and not 0 < support <= 1:
            hint = "It must be above 0. For 1 %, pass 0.01; or leave it out, and one is proposed."
            if 1 < support <= 100:
                count = round(support)
                hint = f"For {support:g} %, pass {support / 100:g}; for {count} baskets, pass --min-count {count}."
            elif 100 < support < float("inf"):
                hint = f"For {support:.0f} baskets, pass --min-count {support:.0f}."
            raise InputError(f"--min-support {support:g} is not a share between 0 and 1. {hint}")
        if confidence is not None and not 0 <= confidence <= 1:
            percent = confidence if 1 < confidence <= 100 else 50
            raise InputError(
                f"--min-confidence {confidence:g} is not a share between 0 and 1. "
                f"For {percent:g} %, pass {percent / 100:g}."
            )
        self.require_one_of("bitmaps", "global", "projected")
        self.require_one_of("pairs", "lists", "bitmaps", "split")


@dataclass(frozen=True, kw_only=True)
class BasketsSettings(Settings):
    rule_id: str | None = None  # or its start
    lhs: tuple[str, ...] = ()  # codes or labels
    rhs: tuple[str, ...] = ()
    table: Any = None  # by default, what was mined
    name: str | None = None
    run: int | None = None
    results: Any = None
    schema: str = DEFAULT_SCHEMA
    stream: bool = False

    def check(self) -> None:
        if (bool(self.rule_id), bool(self.lhs), bool(self.rhs)) not in ((True, False, False), (False, True, True)):
            raise InputError("Name the rule either by its rule_id, or by its items with --lhs and --rhs.")
