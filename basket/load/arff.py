"""Reads Weka's ARFF, dense or sparse. SciPy's reader takes neither sparse rows nor strings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from basket.errors import InputError
from basket.load.grid import Grid, Row
from basket.load.matrix import Marks
from basket.load.names import names_items
from basket.load.paths import read_lines
from basket.load.settings import LoadSettings

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}})?")
_VALUE = re.compile(rf"%.*|{_QUOTED}|[^\s,{{}}]+")
_WEIGHT = re.compile(r",\s*\{[\d.]+\}$")


def open_arff(path: Path, settings: LoadSettings) -> Grid:
    title, names, choices = f'"{path}"', list[str](), list[list[str]]()
    for header_lines, line in enumerate(read_lines(path, settings.encoding), 1):  # noqa: B007
        if attribute := _ATTRIBUTE.match(line.strip()):
            names.append(_unquoted(attribute[1]))
            choices.append([value for value in _values(attribute[2] or "") if value is not None])
        elif line.strip().lower().startswith("@data"):
            break
    else:
        raise InputError(f"{title} starts like an ARFF file, but has no @data line. Export it again.")
    # A sparse row leaves out zeros, and the first choice of a nominal attribute. A sole choice means "bought".
    defaults = [None if len(values) == 1 else values[0] if values else "0" for values in choices]

    def rows() -> Iterator[Row]:
        for number, line in islice(enumerate(read_lines(path, settings.encoding), 1), header_lines, None):
            cells = _values(_WEIGHT.sub("", line.strip()))
            if line.lstrip().startswith("{"):
                pairs, cells = cells, list(defaults)
                try:
                    for position, value in zip(pairs[::2], pairs[1::2], strict=True):
                        cells[int(position or "")] = value
                except (ValueError, IndexError):
                    raise InputError(
                        f"{title}, line {number} is no list of attribute numbers and values. Mend it."
                    ) from None
            if layout == "matrix" and len(cells) == len(names):
                cells = ["1" if [cell] == values else cell for cell, values in zip(cells, choices, strict=True)]
            if cells:
                yield number, cells

    marks = Marks()
    flags = sum(len(values) == 1 or (len(values) == 2 and all(map(marks.reads, values))) for values in choices)
    layout = settings.layout
    if layout != "lines" or ("layout" not in settings.given and 2 * flags > len(names)):
        layout = "baskets" if any(map(names_items, names)) else "matrix"
    return Grid(path, title, "line", rows, names=names, layout=layout)


def _values(text: str) -> list[str | None]:
    return [None if value == "?" else _unquoted(value) for value in _VALUE.findall(text) if value[0] != "%"]


def _unquoted(value: str) -> str:
    return re.sub(r"\\(['\"\\%])", r"\1", value[1:-1]) if value[0] in "'\"" else value
