"""The options of judging, and of the commands that read its rules and substitutes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from basket.errors import InputError
from basket.lines.settings import BasketSettings, LineSettings
from basket.mining.settings import MineSettings
from basket.runs.settings import ReadSettings
from basket.sequences.settings import BoughtNext
from basket.settings import (
    Settings,
    option,
)

MOST_POPULAR_ITEMS = 2_000
MOST_CONTROLS = 10


class StatisticalTests(Settings):
    significance: float = option(
        0.05, "SHARE", "The chance of any false rule on the short list, given what the run could control for."
    )
    control: Sequence[str] = option(
        (), "COLUMN", "Control for this column too, such as a channel. It needs one value for each basket. Repeatable."
    )
    promotions: Any = option(
        None,
        "TABLE",
        'What was promoted: an item, a week or dates, perhaps a store. Found by name; "none" turns that off.',
    )

    @property
    def controls(self) -> dict[str, str]:
        """The columns of --control, by their names among the lines."""
        return {f"control_{number}": name for number, name in enumerate(self.control, 1)}

    def check(self) -> None:
        if len(self.control) > MOST_CONTROLS:
            raise InputError(f"--control is given {len(self.control)} times; the limit is {MOST_CONTROLS}.")
        if not 0 < self.significance < 1:
            raise InputError(f"--significance {self.significance:g} is not between 0 and 1. For 5 %, pass 0.05.")


class ExaminedRules(Settings):
    examine: str = option(
        "promising",
        None,
        "Which rules get a verdict, and the figures of judging.",
        choices=("promising", "all", "none"),
    )

    @property
    def examines(self) -> bool:
        return self.examine != "none"


class SubstituteSearch(Settings):
    substitutes: bool = option(False, None, "Also find pairs that the same customers buy, but seldom together.")
    popular_items: int = option(200, "N", "How many best-sellers --substitutes compares.", least=2)

    def check(self) -> None:
        if self.popular_items > MOST_POPULAR_ITEMS:
            raise InputError(f"--popular-items {self.popular_items} is too large. Pass {MOST_POPULAR_ITEMS} or less.")


class ByGroup(Settings):
    by: str | None = option(None, "COLUMN", 'Also mine each group: by a column, "segment" or "segment:NAME".')
    group_min_count: int | None = option(
        None, "N", "The least count of a rule in a group, however small the group.", least=1
    )

    def check(self) -> None:
        if self.group_min_count is not None and self.by is None:
            raise InputError("--group-min-count needs groups. Name their column with --by.")


class MiningRunSettings(MineSettings, StatisticalTests, ExaminedRules, SubstituteSearch, BoughtNext, ByGroup):
    """All of `basket mine`."""

    @property
    def follows_customers(self) -> bool:
        return self.examines or self.next is not None

    @property
    def needs_visits(self) -> bool:
        return self.follows_customers or self.proposes_support or self.substitutes or self.by is not None


class JudgedLines(LineSettings, StatisticalTests):
    """A run on order lines that tests rules."""


class GivenRulesSettings(BasketSettings, JudgedLines):
    """All of `basket judge`. Without `table` or `query`, what is not given is taken from the run of basket mine."""

    needs_source = False

    lhs: Sequence[str] = option((), "ITEM", "An item of the left side, by code or label. Repeatable.")
    rhs: Sequence[str] = option((), "ITEM", "An item of the right side. Repeatable.")
    rules: Any = option(None, "TABLE", "Or many rules, as mlxtend or arules write them: a table, CSV or Parquet file.")
    name: str | None = option(None, "NAME", "Without --table: the run whose lines to read, where there are several.")
    significance: float = option(0.05, "SHARE", "The chance that any of the given rules passes though it is false.")

    def check(self) -> None:
        if (self.rules is not None, bool(self.lhs), bool(self.rhs)) not in ((True, False, False), (False, True, True)):
            raise InputError("Pass one rule with --lhs and --rhs, or many with --rules.")


class RulesSettings(ReadSettings):
    all: bool = option(False, None, "Every rule, not only the short list.")
    sort: str | None = option(
        None, "MEASURE", "Best first: lift, revenue, extra_revenue, ... Default: rank; with --all, lift."
    )
    measure: Sequence[str] = option((), "MEASURE", 'Also show this measure, or "all". Repeatable.')
    across: str | None = option(None, "COLUMN", "Only rules whose sides differ in this category, such as department.")
    next: bool = option(False, None, "What customers go on to buy, as found by basket mine --next.")

    def check(self) -> None:
        for name in sorted(self.given & {"all", "measure", "across"}):
            if self.next and getattr(self, name):
                raise InputError(f"--{name} is for rules within a basket. Leave it out with --next.")


class SubstitutesSettings(ReadSettings):
    sort: str = option("shortfall", "MEASURE", "shortfall, adjusted_lift or size_p_value.")
