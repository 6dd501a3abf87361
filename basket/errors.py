"""The exceptions that basket raises. Each message names the cause and the remedy."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches


class BasketError(Exception):
    """Root of all errors that basket raises on purpose."""

    exit_status = 1


class InputError(BasketError, ValueError):
    """The data or the settings cannot be used as given."""

    exit_status = 2


class SearchTooLargeError(InputError):
    """The search would pass its limit. `min_count` and `max_length` each would keep it within."""

    def __init__(self, message: str, *, min_count: int | None, max_length: int | None) -> None:
        super().__init__(message)
        self.min_count = min_count
        self.max_length = max_length


class BusyError(BasketError):
    """Another process holds the database; the same call may work later."""

    exit_status = 75


class ResourceError(BasketError):
    """Memory or disk ran out, or a file cannot be written."""


class StatementError(BasketError):
    """The database refused a statement."""

    def __init__(self, message: str, *, sql: str, cause: str) -> None:
        super().__init__(message)
        self.sql = sql
        self.cause = cause


def refused(cause: str, sql: str, *, unconvertible: bool = False) -> BasketError:
    """The error for a statement that failed. Ours convert only what they have checked, so that fault is the user's."""
    if unconvertible:
        return InputError(f"A value does not fit its type. {cause} Check --where, --query, and any view that is read.")
    return StatementError(f"{cause}\nIn the statement: {purpose_of(sql)[:200]}", sql=sql, cause=cause)


def purpose_of(sql: str) -> str:
    """For logs and messages: a statement's first comment, or else its first line."""
    lines = sql.split("\n", 8)[:8]
    return next((line for line in lines if line.startswith("--")), lines[0])


def did_you_mean(wanted: str, known: Iterable[str]) -> str:
    """A sentence with the known names nearest to `wanted`, led by a space; empty if none is near."""
    by_folded = {name.casefold(): name for name in known}
    folded = wanted.casefold()
    near = get_close_matches(folded, by_folded, n=3)
    near += [name for name in by_folded if folded and folded in name and name not in near]
    if not near:
        return ""
    return " Did you mean " + " or ".join(f'"{by_folded[name]}"' for name in near[:3]) + "?"
