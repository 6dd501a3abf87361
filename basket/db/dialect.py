"""What sets one engine's SQL apart: its words, its forms of a few expressions, and what its work costs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from basket.db.quoting import Sql, identifier, literal

WORD_BITS = 63  # a 64th would overflow in DuckDB
ARRAY_BITS = 20  # for grouping in an array: a larger one misses the cache as often as a hash table
LARGE_ARRAY_BITS = 22  # where that saves reading the input several times
# Unicode's space separators, as escapes in a string constant.
SPACES = "".join(rf"\u{code:04x}" for code in (0x20, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000))
# For engines without lgamma. Past 20, three terms of Stirling's series are as exact as a double.
LOG_FACTORIAL = (
    "CASE WHEN {0} <= 20 THEN ln(CAST(factorial(CAST(greatest({0}, 0) AS INTEGER)) AS {double})) "
    "ELSE ({n} + 0.5) * ln({n}) - {n} + 0.9189385332046728 "
    "+ (1 - (1 - 2 / (7 * {n} * {n})) / (30 * {n} * {n})) / (12 * {n}) END"
)


class MaskCosts(NamedTuple):
    entry: float  # joining one item of one basket to its root's partners
    row: float  # storing a mask
    parent_test: float  # whether a mask holds a parent
    candidate_test: float  # whether such a mask holds a candidate's last item, and counting it


@dataclass(frozen=True)
class Costs:
    """For the planner, in nanoseconds of one core; only their ratios matter. The defaults are DuckDB's."""

    statement: float = 10e6
    unnest_entry: float = 15  # visiting one item of one basket
    hash_occurrence: float = 65  # counting one occurrence of a pair in a hash table
    array_occurrence: float | None = 30  # the same in an array, if the engine can
    array_slot: float = 55  # clearing and reading one slot of that array
    pair_candidate: float = 150  # carrying one candidate pair to its bitmaps and back
    renumber_entry: float = 140  # numbering one basket within an item's cover
    projected_occurrence: float = 22  # looking one occurrence of a pair up
    # These have a fixed part, and one for each word in a row of a bitmap.
    candidate_row: tuple[float, float] = 45, 4.0  # intersecting and counting
    parent_row: tuple[float, float] = 30, 2.5  # intersecting alone
    global_bit: tuple[float, float] = 30, 5.0  # setting a bit
    projected_bit: tuple[float, float] = 25, 2.5
    planned_join: tuple[float, float] = 1e6, 0.3e6  # planning one join of bitmaps
    masks: MaskCosts | None = MaskCosts(20, 60, 8, 16)  # noqa: RUF009  Their SQL is for DuckDB alone.

    word_choices: tuple[int, ...] = (1, 2, 4, 8, 16, 32)
    usual_words: int = 16


class BitmapRow(NamedTuple):
    """A row of a bitmap has the columns w0, w1 and so on, each of `width` bits."""

    columns: range
    width: int


class Word(Sql):
    """A function's name can also be called, as in `d.len("items")`, to serve as the argument of a form."""

    def __call__(self, *arguments: object) -> Sql:
        return Sql(f"{self}({', '.join(map(str, arguments))})")


@dataclass(frozen=True, eq=False)
class Dialect:
    """A template's text is never rewritten: where engines differ, it asks the dialect `d`.

    A word is a type, a keyword or a function's name: `d.double`, `d.len`. A form is an expression with arguments:
    `d.sorted_list("id")`. The arguments are SQL, so users' text must not be one.
    """

    name: str  # also its folder in sql/engines/, whose templates go before the shared ones
    forms: Mapping[str, str | Callable[..., str]]
    words: Mapping[str, str] = field(default_factory=dict)
    quote: Callable[..., Sql] = identifier
    literal: Callable[[object], Sql] = literal
    costs: Costs = field(default_factory=Costs)
    bit_strings: bool = False  # whether a row of a bitmap is one long value, not a column for each word

    def bitmap_row(self, words: int) -> BitmapRow:
        return BitmapRow(range(1), words * WORD_BITS) if self.bit_strings else BitmapRow(range(words), WORD_BITS)

    def __getattr__(self, name: str) -> Callable[..., Sql]:
        if name in self.words:
            return Word(self.words[name])
        if name not in self.forms:
            raise AttributeError(f"{self.name} has no word or form {name}")
        form = self.forms[name]
        return lambda *parts: Sql(form.format(*parts) if isinstance(form, str) else form(*parts))
