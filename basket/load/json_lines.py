"""Reads JSON Lines, or one JSON array of the same records."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from basket.errors import InputError
from basket.load.grid import Grid, Row
from basket.load.header import MOST_ITEM_COLUMNS, too_wide
from basket.load.paths import open_text, read_lines, wrong_encoding
from basket.load.settings import LoadSettings

# One array is parsed in memory, whereas JSON Lines are streamed.
LONGEST_ARRAY = 200_000_000


def open_json(path: Path, settings: LoadSettings) -> Grid:
    array = _array(path, settings) if _is_one_array(path, settings) else None

    def records() -> Iterator[tuple[int, Any]]:
        return _records(path, settings) if array is None else enumerate(array, 1)

    title, unit = f'"{path}"', "line" if array is None else "record"
    keys: dict[str, Any] = {}
    shape = None
    for number, record in records():
        shape = shape or type(record)
        if shape not in (dict, list) or type(record) is not shape:
            raise InputError(f"{title}, {unit} {number} is not a record. Write every one as an object, {{...}}.")
        if shape is dict:
            keys.update(record)
            if len(keys) > MOST_ITEM_COLUMNS:
                raise too_wide(title, MOST_ITEM_COLUMNS)
    if shape is not dict:
        return Grid(path, title, unit, records)

    def rows() -> Iterator[Row]:
        return ((number, list(map(record.get, keys))) for number, record in records())

    return Grid(path, title, unit, rows, names=list(keys))


def _is_one_array(path: Path, settings: LoadSettings) -> bool:
    try:
        with open_text(path, settings.encoding) as text:
            start = "".join(text.read(4096).split())
    except UnicodeError:
        return False  # reading by line will say where
    return start.startswith(("[{", "[[")) or start == "[]"


def _array(path: Path, settings: LoadSettings) -> list[Any]:
    try:
        with open_text(path, settings.encoding) as text:
            whole = text.read(LONGEST_ARRAY + 1)
    except UnicodeDecodeError as error:
        raise wrong_encoding(path, error.object[: error.start].count(b"\n") + 1, settings.encoding) from None
    if len(whole) > LONGEST_ARRAY:
        raise InputError(
            f'"{path}" is one JSON array, longer than the limit of {LONGEST_ARRAY:,} characters. '
            "Export it as JSON Lines, one record a line."
        )
    return list(_parsed(whole, path, 1))


def _records(path: Path, settings: LoadSettings) -> Iterator[Row]:
    for number, line in islice(enumerate(read_lines(path, settings.encoding), 1), settings.skip, None):
        if not line.isspace():
            yield number, _parsed(line.rstrip(), path, number)


def _parsed(text: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "a value is too long or too deeply nested")
        raise InputError(f'"{path}", line {line} is not valid JSON ({cause}). Write one whole record a line.') from None
