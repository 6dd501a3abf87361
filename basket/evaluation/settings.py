"""The settings of `basket evaluate`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from basket.errors import InputError
from basket.mining.settings import MineSettings
from basket.recommend.settings import DEFAULT_TOP


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(MineSettings):
    """Without `table` or `query`, what is left out is taken from the published run of basket mine."""

    holdout: float = 0.2
    seed: int = 0
    top: int = DEFAULT_TOP

    @property
    def inherits(self) -> bool:
        return self.table is None and self.query is None

    def check(self) -> None:
        if self.inherits:
            replace(self, table="")  # checks all else
            return
        super().check()
        self.require_at_least(1, "top")
        if not 0 < self.holdout < 1:
            raise InputError(f"--holdout {self.holdout:g} is not a share between 0 and 1. For a fifth, pass 0.2.")
