"""The one place where names and values become SQL."""

from __future__ import annotations

import math
from datetime import date, datetime
from decimal import Decimal
from numbers import Integral


class Sql(str):
    """Text that is SQL already, so that a template does not quote it."""

    def __html__(self) -> Sql:
        # Jinja's mark for text that needs no escaping.
        return self


def identifier(*parts: str) -> Sql:
    """A quoted name; several parts give a qualified one."""
    return Sql(".".join('"' + part.replace('"', '""') + '"' for part in parts))


def literal(value: object) -> Sql:
    """A Python value as a SQL constant. What is SQL already passes through."""
    if hasattr(value, "__html__"):
        return Sql(value)
    match value:
        case None:
            return Sql("NULL")
        case bool():
            return Sql(str(value).upper())
        case Integral() | Decimal():
            # Brackets keep "1 -" and "-1" from meeting as a comment.
            return Sql(f"({value})" if str(value).startswith("-") else str(value))
        case float():
            text = repr(float(value)) if not math.isnan(value) else "NaN"
            return Sql(f"CAST('{text}' AS DOUBLE PRECISION)")
        case datetime():
            return Sql(f"TIMESTAMP '{value.isoformat(sep=' ')}'")
        case date():
            return Sql(f"DATE '{value.isoformat()}'")
        case str():
            quoted = "'" + value.replace("'", "''") + "'"
            return Sql("(" + quoted.replace("\0", "' || chr(0) || '") + ")" if "\0" in value else quoted)
        case list() | tuple():
            return Sql(f"ARRAY[{', '.join(map(literal, value))}]")
    raise TypeError(f"{type(value).__name__} has no SQL literal")
