"""What every reader gives: numbered rows of cells."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any, TypeAlias

from basket.errors import InputError

Row: TypeAlias = tuple[int, list[Any]]  # its number in the file, and its cells

HEAD_ROWS = 1_000

# These two patterns serve both Python and SQL.
TOTAL = r"(?i)(grand |sub-? ?)?(totals?|totale|totaal|sum|summe|gesamt|gesamtergebnis)( général)? ?:?"
EDGE_SPACE = "[\\x00-\\x20\u200b\ufeff]+"
NO_BREAK_SPACES = "\u00a0\u2007\u2009\u202f\u3000"

_EDGES = re.compile(f"^{EDGE_SPACE}|(?<![\\x00-\\x20\u200b\ufeff]){EDGE_SPACE}$")
_PLAIN_SPACES = str.maketrans(dict.fromkeys(NO_BREAK_SPACES, " "))


class EmptyFileError(InputError):
    def __init__(self, title: str) -> None:
        super().__init__(f"{title} is empty. Export it again.")
        self.title = title


@dataclass(frozen=True)
class Grid:
    path: Path
    title: str  # how a message starts: "sales.xlsx", sheet "May"
    unit: str  # what a row's number counts: line or row
    rows: Callable[[], Iterator[Row]]  # from the top, each time it is called
    delimiter: str | None = None  # of a text file
    names: list[str] | None = None  # where the format itself names the columns
    layout: str | None = None  # where the format itself tells it

    def fault(self, number: int, text: str) -> InputError:
        return InputError(f"{self.title}, {self.unit} {number}: {text}")


def as_text(cell: Any) -> str | None:
    """A cell of a typed format as a text file would spell it. A whole number has no .0."""
    if cell is None or isinstance(cell, str):
        return cell
    match cell:
        case bool():
            return str(cell).lower()
        case float():
            return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else repr(cell)
        case datetime():
            return cell.isoformat(sep=" ")
        case date() | time():
            return cell.isoformat()
        case list() | dict():
            return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell)


def tidy(cell: Any) -> str:
    """A cell's text as it is stored; `tidy` in sql/load/_cells.sql does the same to whole columns."""
    text = as_text(cell) or ""
    if text.isascii() and text.isprintable() and '="' not in text:
        return text.strip()
    text = _EDGES.sub("", text.translate(_PLAIN_SPACES))
    return unicodedata.normalize("NFC", re.sub(r'^="([^"]*)"$', r"\1", text))


def is_blank(cells: list[Any]) -> bool:
    return not any(map(tidy, cells))


def is_total(cell: Any) -> bool:
    return re.fullmatch(TOTAL, tidy(cell)) is not None


def shown(text: str, most: int = 60) -> str:
    """A value in quotes for a message, cut short and with control characters spelled out."""
    return json.dumps(text if len(text) <= most else text[:most] + "…", ensure_ascii=False)
