"""Reads CSV, TSV and other delimited text."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from basket.errors import InputError
from basket.load.arff import open_arff
from basket.load.grid import HEAD_ROWS, Grid, Row
from basket.load.paths import LONGEST_LINE, extension, read_lines, wrong_encoding
from basket.load.settings import LoadSettings
from basket.load.spmf import open_spmf

# The earlier a character is, the less likely it is to be part of a name or a number.
_DELIMITERS = "\t;|,"
_EXCEL_HINT = re.compile(r'(?i)"?sep=(.)"?[\r\n]*')
_BARE_LIST = re.compile(r"\s*[\[({].*[\])}],?\s*")
_QUOTED = re.compile(r'"[^"]*"')


def open_delimited(path: Path, settings: LoadSettings) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    skip = settings.skip or 0
    head = list(islice(read_lines(path, settings.encoding), skip, skip + HEAD_ROWS))
    if head and head[0].count("\0") * 3 > len(head[0]):
        raise wrong_encoding(path, skip + 1, settings.encoding)
    first = next((line.strip().upper() for line in head if line.strip()[:1] not in "%#"), "")
    if first.startswith("@RELATION"):
        return open_arff(path, settings)
    if re.match("@(CONVERTED_FROM_|ITEM=|NAME[ =]|FILETYPE=|SOURCE=)", first):
        return open_spmf(path, settings)
    if settings.layout == "baskets" and first and all(_BARE_LIST.fullmatch(line) for line in head if line.strip()):
        return Grid(path, f'"{path}"', "line", partial(_whole_lines, path, settings))
    delimiter = settings.separator
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
        delimiter, skip = delimiter or hint[1], skip + 1
    if delimiter is None and settings.layout == "baskets":
        delimiter = _between_items(path, islice(read_lines(path, settings.encoding), skip, None))
    delimiter = delimiter or _between_columns(head)
    return Grid(path, f'"{path}"', "line", partial(_rows, path, settings, delimiter, skip), delimiter)


def _between_columns(head: list[str]) -> str:
    """The delimiter that gives the largest share of rows one width."""

    def evenness(delimiter: str) -> tuple[float, int]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):  # a broken row is reported once the delimiter is known
            widths.update(len(cells) for cells in csv.reader(head, delimiter=delimiter, skipinitialspace=True))
        rows, width = max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))
        return (rows / widths.total() if rows else 0), width

    best = max(_DELIMITERS, key=evenness)
    return best if evenness(best)[0] else ","


def _between_items(path: Path, lines: Iterator[str]) -> str:
    """Rows of baskets differ in width, and the first thousand may have one item each, so all are looked at."""
    rows: Counter[str] = Counter()
    for line in lines:
        if not line.startswith("#"):
            unquoted = _QUOTED.sub("", line) if '"' in line else line
            rows.update([delimiter for delimiter in _DELIMITERS if delimiter in unquoted])
    if not rows:
        return {".csv": ",", ".tsv": "\t"}.get(extension(path), " ")
    return next(delimiter for delimiter in _DELIMITERS if 2 * rows[delimiter] > max(rows.values()))


def _whole_lines(path: Path, settings: LoadSettings) -> Iterator[Row]:
    lines = islice(enumerate(read_lines(path, settings.encoding), 1), settings.skip, None)
    return ((number, [line.strip().removesuffix(",")]) for number, line in lines)


def _rows(path: Path, settings: LoadSettings, delimiter: str, skip: int) -> Iterator[Row]:
    lines: Iterator[str] = islice(read_lines(path, settings.encoding), skip, None)
    if not settings.no_quotes and delimiter != " ":
        # The csv module allows spaces before a quoted cell, but not after it.
        padded = re.compile(rf'("(?:[^"]|"")++")(?: +(?={re.escape(delimiter)}|[\r\n]*$))?')
        lines = (padded.sub(r"\1", line) if '" ' in line and line.count('"') % 2 == 0 else line for line in lines)
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if settings.no_quotes else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    number = skip + 1
    try:
        for cells in reader:
            yield number, cells
            number = skip + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'"{path}", line {number}: a quote that opens a cell does not close it. Mend the line, or pass '
            "--no-quotes if this file does not put cells in quotes."
        ) from None
