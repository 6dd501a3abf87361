"""Reads the sheets of Excel and OpenDocument workbooks."""

from __future__ import annotations

import logging
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias
from xml.etree.ElementTree import iterparse

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from basket.errors import InputError, did_you_mean
from basket.lines.source import quoted_names
from basket.load.grid import Grid, Row, tidy
from basket.load.names import NUMBER_ROLES, role_of

log = logging.getLogger("basket")

# A sheet is held in memory, from its first cell to its last, empty ones included.
MOST_CELLS = 50_000_000
MOST_UNPACKED_BYTES = 2_000_000_000
_ROWS_TO_JUDGE = 50
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell, and of its last


def open_workbook(path: Path, sheet_name: str | None, skip: int) -> Grid:
    has_merges = path.suffix.lower() != ".ods"  # calamine reads none from OpenDocument
    try:
        _require_within_limits(path)
        with CalamineWorkbook.from_path(path) as book:
            if sheet_name is not None and sheet_name not in book.sheet_names:
                hint = did_you_mean(sheet_name, book.sheet_names) or f" It has {quoted_names(book.sheet_names)}."
                raise InputError(f'"{path}" has no sheet "{sheet_name}".{hint} Pass it with --sheet.')
            visible = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
            ]
            names = visible if sheet_name is None else [sheet_name]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=has_merges) for name in names]
    except PasswordError:
        raise InputError(f'"{path}" is protected by a password. Save a copy without one.') from None
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f'"{path}" is not a workbook that can be read ({error}). Save it again as .xlsx.') from None
    sheet = _data_sheet(path, sheets) if sheet_name is None else sheets[0]
    merges = sheet.merged_cell_ranges if has_merges else _ods_merges(path, sheet.name)
    title = f'"{path}", sheet "{sheet.name}"'
    rows: Iterable[list[Any]] = sheet.iter_rows(preserve_errors=True) if sheet.start else ()
    if faulty := [number for number, cells in enumerate(rows, 1) if CellError in map(type, cells)]:
        log.warning("%s: formula errors, as in row %d, were read as empty cells.", title, faulty[0])
    return Grid(path, title, "row", partial(_rows, sheet, skip, merges))


def _ods_merges(path: Path, sheet_name: str) -> list[Merge]:
    """The cells of an OpenDocument sheet that span several rows."""
    merges, row, is_wanted = list[Merge](), 0, False
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        for event, element in iterparse(content, ("start", "end")):
            if event == "start" and element.tag == f"{_ODS}table":
                row, is_wanted = 0, element.get(f"{_ODS}name") == sheet_name
            elif event == "end" and element.tag == f"{_ODS}table-row":
                column = 0
                for cell in element:
                    rows, columns = (int(cell.get(f"{_ODS}number-{what}-spanned", 1)) for what in ("rows", "columns"))
                    if is_wanted and rows > 1:
                        merges.append(((row, column), (row + rows - 1, column + columns - 1)))
                    column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                row += int(element.get(f"{_ODS}number-rows-repeated", 1))
                element.clear()
    return merges


def _require_within_limits(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(
                f'"{path}" unpacks to more than the limit of {MOST_UNPACKED_BYTES // 10**9} GB. Save the sheet as CSV.'
            )
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name) and _extent(archive, name) > MOST_CELLS:
                raise InputError(
                    f'A sheet of "{path}" spans more than the limit of {MOST_CELLS:,} cells. Delete stray cells '
                    "far from the table, or save the sheet as CSV."
                )


def _extent(archive: zipfile.ZipFile, name: str) -> int:
    """The cells that a sheet spans. Its stated size counts cells that only have a format, so it can only acquit."""

    def span(references: list[tuple[bytes, bytes]], columns: int = 0, rows: int = 0) -> tuple[int, int]:
        for letters, row in references:
            columns = max(columns, sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])))
            rows = max(rows, int(row))
        return columns, rows

    with archive.open(name) as sheet:
        chunk = sheet.read(1 << 20)
        columns, rows = span(re.findall(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', chunk))
        if columns * rows > MOST_CELLS:
            columns = rows = 0
            while chunk:
                columns, rows = span(re.findall(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', chunk), columns, rows)
                chunk = (more := sheet.read(1 << 20)) and chunk[-100:] + more
    return columns * rows


def _data_sheet(path: Path, sheets: list[CalamineSheet]) -> CalamineSheet:
    """The one sheet that holds a table, among notes and summaries."""

    def holds_order_lines(sheet: CalamineSheet) -> bool:
        head = islice(_rows(sheet, 0, []), _ROWS_TO_JUDGE)
        return any({"basket", "item"} <= {role_of(tidy(cell)) for cell in cells} for _, cells in head)

    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        raise InputError(f'"{path}" has no visible sheet with data. Export it again, or name a sheet with --sheet.')
    tables = [sheet for sheet in filled if sheet.width > 1 and sheet.height > 1] or filled
    if len(tables) > 1:
        tables = list(filter(holds_order_lines, tables)) or tables
    if len(tables) > 1:
        raise InputError(
            f'"{path}" has tables on the sheets {quoted_names([sheet.name for sheet in tables])}. '
            "Pass one with --sheet, or repeat it to load several."
        )
    if others := [sheet.name for sheet in filled if sheet is not tables[0]]:
        log.info('"%s": read sheet "%s", not %s. Choose with --sheet.', path, tables[0].name, quoted_names(others))
    return tables[0]


def _rows(sheet: CalamineSheet, skip: int, merges: list[Merge]) -> Iterator[Row]:
    """The rows from row 1, less the empty columns on the left. An id merged over rows counts for each."""
    if sheet.start is None:
        return
    left = sheet.start[1]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, right) in merges:
        if column == right and 0 <= column - left < sheet.width:
            merged.setdefault(top, []).append((column - left, bottom))
    carried: dict[int, tuple[int, Any]] = {}
    sums: set[int] = set()  # a merged amount is that of all its rows together
    for index, cells in enumerate(sheet.iter_rows()):
        if index < _ROWS_TO_JUDGE + skip:
            sums.update(position for position, cell in enumerate(cells) if role_of(tidy(cell)) in NUMBER_ROLES)
        for position, bottom in merged.get(index, ()):
            if position not in sums:
                carried[position] = bottom, cells[position]
        for position, (bottom, value) in carried.items():
            if index <= bottom:
                cells[position] = value
        if index >= skip:
            yield index + 1, cells
