"""Recognises customers' ids among the values of another column, in any type or spelling."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from basket.lines.subjects import subject_of

LEAST_LONG_NUMBER = 100  # below it, any count is somebody's id
FEW_VALUES = 20


class CustomerIds:
    """C-0017 and c17 are one id. So are 17850, "17850.0" and CUST-17850."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._spellings = set(map(_tokens, ids))
        # Ids such as C17 give away C99, which may belong to a customer whom the run did not read.
        self._shapes = {_shape(tokens) for tokens in self._spellings if _number(tokens) is not None and len(tokens) > 1}
        self._lengths = {len(tokens) for tokens in self._spellings} - {0}
        self._numbers = {number for tokens in self._spellings if (number := _number(tokens)) is not None}
        # Ids that count up from 1 equal every age and every count by chance.
        self._are_distinctive = bool(self._numbers) and (
            min(self._numbers) >= LEAST_LONG_NUMBER or 10 * len(self._numbers) < max(self._numbers)
        )

    def among(self, column: str, values: Collection[str]) -> set[str]:
        """The values that are or contain an id, or the number of one."""
        numbers = {value: number for value in values if (number := _number(_tokens(value))) is not None}
        found = self.spelled_in(values)
        if self.fill(column, set(numbers.values())):
            return found | set(numbers)
        equal = {value for value, n in numbers.items() if n >= 10 and n in self._numbers and value.strip().isdecimal()}
        return found | equal | {value for value, number in numbers.items() if self._is_telling(number)}

    def spelled_in(self, values: Iterable[str]) -> set[str]:
        """The values that contain an id which is more than a number."""
        return {value for value in values if self._is_in(_tokens(value))}

    def fill(self, column: str, numbers: Collection[int], *, are_exact: bool = True) -> bool:
        """Whether a column with these different numbers holds ids. Zero and below stand for nobody.

        `are_exact` says that they are few because they repeat, and are neither rounded nor those of a small table.
        """
        numbers = [number for number in numbers if number > 0]
        if not numbers:
            return False
        are_few = len(numbers) <= FEW_VALUES
        matching = sum(number in self._numbers for number in numbers) / len(numbers)
        if subject_of(column) == "person" and (matching >= 0.5 or min(numbers) >= LEAST_LONG_NUMBER):
            return True
        if self._are_distinctive and sum(map(self._is_telling, numbers)) >= len(numbers) * (0.5 if are_few else 0.9):
            return True
        # A quantity with few values has them small, close together or round, or they are years.
        are_scattered = max(numbers) >= 10 and (len(numbers) <= 3 or max(numbers) - min(numbers) > 10 * len(numbers))
        are_odd = any(number % 5 and not 1900 <= number <= 2100 for number in numbers)
        return are_exact and are_few and matching == 1 and are_scattered and are_odd

    def _is_telling(self, number: int) -> bool:
        return self._are_distinctive and number >= LEAST_LONG_NUMBER and number in self._numbers

    def _is_in(self, tokens: tuple[str, ...]) -> bool:
        parts = (tokens[at : at + length] for length in self._lengths for at in range(len(tokens) - length + 1))
        return any(
            (part in self._spellings or _shape(part) in self._shapes) and not (len(part) == 1 and part[0].isdecimal())
            for part in parts
        )


def _tokens(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=\d)[.,]0+$", "", text.strip().casefold()))
    return tuple(word.lstrip("0") or "0" for word in words)


def _shape(tokens: tuple[str, ...]) -> tuple[str, ...]:
    return tuple("0" if token.isdecimal() else token for token in tokens)


def _number(tokens: tuple[str, ...]) -> int | None:
    numbers = [token for token in tokens if token.isdecimal()]
    return int(numbers[0]) if len(numbers) == 1 and len(numbers[0]) < 40 else None
