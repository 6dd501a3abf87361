"""What a template may be given: scalars, relations, and plain containers of those."""

from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from datetime import date
from enum import Enum
from numbers import Number

from basket.db.templates import Template
from basket.lines.tables import Join, Source
from basket.runs.runs import Run
from basket.runs.schema import Results
from basket.settings import Settings

# Frozen like the nouns, but each leads a template to much that is not its business.
NEVER = (Results, Run, Source, Join, Settings)


def strays(value, path):
    """Each object within a value that a template must not get, as "path (its type)"."""
    if value is None or isinstance(value, str | Number | date | Enum | range):
        return
    if isinstance(value, Template):
        parts = {f"<{value.name}>.{name}": part for name, part in value.values.items()}
    elif isinstance(value, Mapping):
        parts = {f"[{key!r}]": pair for key, pair in zip(value, value.items(), strict=True)}
    elif isinstance(value, list | tuple | Set):
        parts = {f"[{place}]": part for place, part in enumerate(value)}
    elif is_dataclass(value) and value.__dataclass_params__.frozen and not isinstance(value, NEVER):
        parts = {f".{field.name}": getattr(value, field.name) for field in fields(value)}
    else:
        yield f"{path} ({type(value).__name__})"
        return
    for step, part in parts.items():
        yield from strays(part, path + step)
