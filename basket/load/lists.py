"""A flat list in a cell, as JSON, Python, NumPy, R or PostgreSQL writes it.

The patterns are its one grammar: `listed_items` applies them to a cell, and `items` in sql/load/_cells.sql to a column.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any

_QUOTED = r"""'(?:\\.|[^'\\])*'""" + r"""|"(?:\\.|[^"\\])*\""""

LIST = re.compile(r"""(?s)\[(.*)\]|(?:frozenset\()?\{(.*)\}\)?|c?\((["'].*|)\)""")
NUMPY_SCALAR = re.compile(rf"(?s)\bnp\.\w+\(({_QUOTED}|[^()]*)\)")
QUOTED_ITEM = re.compile(f"(?s){_QUOTED}")
ITEM = re.compile(rf"(?s){_QUOTED}|[^,\s][^,]*")  # NumPy writes no commas between quoted items
ESCAPE = re.compile(r"""\\(['"\\])""")
NO_ITEM = "NULL"  # without quotes


def listed_items(cell: str) -> list[Any] | None:
    """The items of a list; None for other text. Only JSON gives anything but text."""
    listed = LIST.fullmatch(cell.strip())
    if listed is None:
        return None
    with suppress(ValueError):
        if cell.strip() != "{}":
            value = json.loads(cell)
            return value if isinstance(value, list) else [value]
    items = ITEM.findall(NUMPY_SCALAR.sub(r"\1", "".join(listed.groups(""))))
    return [ESCAPE.sub(r"\1", item[1:-1]) if QUOTED_ITEM.fullmatch(item) else item for item in items if item != NO_ITEM]
