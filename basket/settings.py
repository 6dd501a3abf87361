"""Checked settings. A field is named like its flag, so the CLI, Python and job files share one vocabulary."""

from __future__ import annotations

import numbers
import os
import re
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from decimal import Decimal
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Self, get_args, get_origin, get_type_hints

from basket.errors import InputError, did_you_mean

DEFAULT_SCHEMA = "mined"
# The settings of a run that have no bearing on what it finds.
HOW_TO_RUN = ("results", "schema", "stream", "memory_limit", "threads", "show_sql")

_TYPE_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false", tuple: "a list"}
_type_hints = cache(get_type_hints)


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def exact(number: float) -> Fraction:
    """The decimal that the user typed, or the simple fraction (5 / 6) that they computed; not the float near it."""
    simple = Fraction(number).limit_denominator(1_000_000)
    return simple if float(simple) == number else Fraction(str(number))


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Checks each field against its annotation. A subclass adds its own rules in `check`."""

    @classmethod
    def from_flags(cls, flags: Mapping[str, Any]) -> Self:
        """Build from keywords; None stands for the default."""
        known = {field.name: field for field in fields(cls)}
        for name in flags:
            if name not in known:
                raise InputError(f'There is no setting "{name}".{did_you_mean(name, known)}')
        given = {name: value for name, value in flags.items() if value is not None}
        for name, field in known.items():
            if name not in given and field.default is MISSING and field.default_factory is MISSING:
                raise InputError(f"{flag(name)} is missing.")
        return cls(**given)

    def __post_init__(self) -> None:
        for name, annotation in _type_hints(type(self)).items():  # type: ignore[arg-type]
            object.__setattr__(self, name, _conform(name, getattr(self, name), annotation))
        self.check()

    def check(self) -> None:
        pass

    def require_at_least(self, least: int, *names: str) -> None:
        for name in names:
            value = getattr(self, name)
            if value is not None and value < least:
                raise InputError(f"{flag(name)} {value} is too small. Pass {least} or more.")

    def require_one_of(self, name: str, *choices: str) -> None:
        if getattr(self, name) not in (None, *choices):
            raise InputError(f'{flag(name)} "{getattr(self, name)}" is unknown. Pass one of {", ".join(choices)}.')

    def refuse_both(self, first: str, second: str) -> None:
        if getattr(self, first) is not None and getattr(self, second) is not None:
            raise InputError(f"Pass {flag(first)} or {flag(second)}, not both.")

    def stored(self) -> dict[str, Any]:
        """The settings as plain data. A DataFrame or connection is named by its type."""
        return {field.name: _plain(getattr(self, field.name)) for field in fields(self)}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return value if isinstance(value, str | int | float | None) else f"<{type(value).__name__}>"


def _conform(name: str, value: Any, annotation: Any) -> Any:
    options = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    kinds = [get_origin(option) or option for option in options]
    if any(not isinstance(kind, type) or kind is Any for kind in kinds):
        return value
    if isinstance(value, bool) == (bool in kinds):
        if int in kinds and isinstance(value, numbers.Integral):
            return int(value)
        if float in kinds and isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, tuple(kinds)):
            return value
    if value is None and NoneType in kinds:
        return None
    if str in kinds and isinstance(value, os.PathLike):
        return os.fspath(value)
    if tuple in kinds and isinstance(value, list | set | str | int):
        return tuple(value) if isinstance(value, list | set) else (str(value),)
    wanted = " or ".join(_TYPE_NAMES.get(kind, kind.__name__) for kind in kinds if kind is not NoneType)
    raise InputError(f"{flag(name)} must be {wanted}, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class RunSettings(Settings):
    """What a run reads, where its results go, and what it may use."""

    table: Any = None  # a name, or a DataFrame
    query: str | None = None
    where: str | None = None
    name: str | None = None
    results: Any = None  # any database that `connect` takes
    schema: str = DEFAULT_SCHEMA
    stream: bool = False
    memory_limit: str | None = None
    threads: int | None = None
    show_sql: str | None = None

    def check(self) -> None:
        super().check()
        self.refuse_both("table", "query")
        if self.table is None and self.query is None:
            raise InputError("Name the data: pass --table or --query.")
        for name in ("name", "schema"):
            if getattr(self, name) is not None and not getattr(self, name).strip():
                raise InputError(f"{flag(name)} is empty. Pass a name, or leave the flag out.")
        self.require_at_least(1, "threads")
        size = r"(?i)\d+(\.\d+)? ?[KMGT]i?B"
        if self.memory_limit is not None and not re.fullmatch(size, self.memory_limit):
            raise InputError(f'--memory-limit "{self.memory_limit}" is not a size. Write 2GB or 500MB.')
