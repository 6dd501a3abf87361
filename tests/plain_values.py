"""What a template may be given: scalars, relations, and plain containers of those."""

from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from datetime import date, timedelta
from enum import Enum
from numbers import Number

import pytest

from basket.db.templates import Template
from basket.lines.tables import Join, Source
from basket.runs.runs import Run
from basket.runs.schema import Results
from basket.settings import Settings

# Frozen like the nouns, but each leads a template to much that is not its business.
NEVER = (Results, Run, Source, Join, Settings)


def strays(value, path):
    """Each object within a value that a template must not get, as "path (its type)"."""
    if value is None or isinstance(value, str | Number | date | timedelta | Enum | range | Template):
        return  # a template was checked when it was made
    if isinstance(value, Mapping):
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


def check_every_template():
    """From now on, a test fails where it makes a template with a stray value."""
    make = Template.__init__

    def checked(self, name, values):
        if found := [stray for key, value in values.items() for stray in strays(value, key)]:
            pytest.fail(f"The template {name} takes only scalars and relations, and got {', '.join(found)}.")
        make(self, name, values)

    Template.__init__ = checked
