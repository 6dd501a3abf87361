"""Finds the row that names the columns, below whatever title the export has."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from basket.errors import InputError
from basket.load.grid import HEAD_ROWS, EmptyFileError, Grid, Row, is_blank, is_total, shown, tidy
from basket.load.names import folded, role_of
from basket.load.settings import LoadSettings
from basket.wording import counted

log = logging.getLogger("basket")

MOST_COLUMNS = 1_000
MOST_ITEM_COLUMNS = 50_000

_FIGURE = re.compile(r"(?!(19|20)\d\d(-\d\d)?$)[-+]?[\d.,:/ -]*\d")  # a year or a month may head a column
_MOST_HEAD_CELLS = 500_000


@dataclass(frozen=True)
class Header:
    number: int  # of its row; 0 where the names come from elsewhere
    names: list[str]  # empty for a column without a name


def too_wide(title: str, limit: int) -> InputError:
    hint = " If its columns are items, pass --layout matrix." if limit == MOST_COLUMNS else ""
    return InputError(f"{title} has more columns than the limit of {limit:,}.{hint or ' Export it as order lines.'}")


def head_of(grid: Grid) -> list[tuple[int, list[str]]]:
    """The first rows that are not blank, tidied."""
    head, room = [], _MOST_HEAD_CELLS
    for number, cells in islice((row for row in grid.rows() if not is_blank(row[1])), HEAD_ROWS):
        if len(cells) > MOST_ITEM_COLUMNS:
            raise too_wide(grid.title, MOST_ITEM_COLUMNS)
        head.append((number, list(map(tidy, cells))))
        if (room := room - len(cells)) < 0:
            break
    return head


def find_header(grid: Grid, settings: LoadSettings) -> Header:
    number, names = 0, grid.names or settings.column_names
    if not names:
        head = head_of(grid)
        if not head:
            raise EmptyFileError(grid.title)
        position = 0 if settings.skip is not None else _header_position(grid, head, settings.layout == "matrix")
        if position:
            log.info("%s: skipped %s above the header.", grid.title, counted(position, grid.unit))
        number, names = head[position]
        names = [names[0].removeprefix("# ") if _is_comment(names) else names[0], *names[1:]]
    names = [" ".join(tidy(name).split()) for name in names]
    while names and not names[-1]:
        names.pop()
    limit = MOST_COLUMNS if settings.layout == "lines" else MOST_ITEM_COLUMNS
    if len(names) > limit:
        raise too_wide(grid.title, limit)
    if not names:
        raise InputError(f"{grid.title} has no named column. Export it again with a header.")
    return Header(number, names)


def _header_position(grid: Grid, head: list[tuple[int, list[str]]], is_matrix: bool) -> int:
    rows = [cells for _, cells in head]
    filled = [0 if _is_comment(cells) else sum(map(bool, cells)) for cells in rows]
    if is_matrix:
        return _matrix_header_position(grid, head, filled)
    usual = max(Counter(filled).items(), key=lambda pair: pair[::-1])[0]
    first_full = next(position for position, count in enumerate(filled) if count >= usual)
    # NumPy and others write the header as a comment.
    for position in reversed(range(first_full)):
        cells, below = rows[position], rows[first_full]
        is_data_below = _has_figures(below) or sum(map(bool, map(role_of, cells))) > sum(map(bool, map(role_of, below)))
        has_no_header = not any(filled[:first_full]) and is_data_below
        if has_no_header and _is_comment(cells) and sum(map(bool, cells)) >= usual > 1 and not _has_figures(cells):
            return position
    candidates = [position for position in range(first_full + 1) if 2 * filled[position] > usual]
    for position in [*candidates, *range(first_full + 1, min(first_full + 4, len(rows)))]:
        if len({role_of(cell) for cell in rows[position]} - {None}) >= 2 and not _has_figures(rows[position]):
            return position
    # pandas and R leave the column of row names without a name.
    unnamed_first = [position for position in candidates if not rows[position][0] and all(rows[position][1:])]
    for position in [*unnamed_first[:1], *reversed(candidates)]:
        cells = rows[position]
        recurs = any(
            a and a == b for below in rows[position + 1 :] if below != cells for a, b in zip(cells, below, strict=False)
        )
        # The rows above a header are titles. If they have its words, all of them are baskets.
        recurs = recurs or any(set(above) - {""} <= set(cells) for above in rows[:position])
        if not _has_figures(cells) and (not recurs or any(map(role_of, cells))):
            return position
    raise grid.fault(
        head[first_full][0],
        f"{shown(', '.join(rows[first_full]))} looks like data, not like a header. Name the columns with --columns "
        f"order_id,item, or pass --layout baskets if each row is a basket, or --skip {head[first_full][0] - 1} if "
        "this is the header.",
    )


def _matrix_header_position(grid: Grid, head: list[tuple[int, list[str]]], filled: list[int]) -> int:
    # Rows may leave most cells empty, but the header names every column, except perhaps that of the ids.
    width = max(filled)
    for position, (_, cells) in enumerate(head):
        if filled[position] == width or (filled[position] == width - 1 and not cells[0] and all(cells[1:width])):
            if width > 3 and set(cells[1:]) <= {"0", "1", ""}:
                break
            return position
    raise grid.fault(head[position][0], "a matrix needs a header that names its items. Add one.")


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ") and not cells[0].startswith("# of ")


def _has_figures(cells: list[str]) -> bool:
    return any(_FIGURE.fullmatch(cell) for cell in cells)


def unique_names(grid: Grid, names: list[str]) -> list[str]:
    """The names with a number after each repeat, since a table cannot have a column twice."""
    taken: set[str] = set()
    unique = []
    for name in names:
        new, copy = name, 1
        while new and new.casefold() in taken:
            copy += 1
            new = f"{name}_{copy}"
        if new != name:
            if role_of(name):
                raise InputError(f'{grid.title} has two columns named "{name}". Rename the one that is not meant.')
            log.warning('%s has two columns named "%s". The later one is now "%s".', grid.title, name, new)
        taken.add(new.casefold())
        unique.append(new)
    return unique


def body(grid: Grid, header: Header) -> Iterator[Row]:
    """The rows below the header, each as wide as it. A row of another width is an error, unless blank."""
    width = len(header.names)
    for number, cells in grid.rows():
        if number <= header.number:
            continue
        if len(cells) != width:
            if is_blank(cells):
                continue
            if not (is_blank(cells[width:]) if len(cells) > width else is_total(cells[0])):
                remedy = (
                    "Put a cell that contains the delimiter in quotes" if len(cells) > width else "Complete the row"
                )
                raise grid.fault(
                    number,
                    f"{shown((grid.delimiter or ', ').join(map(tidy, cells)))} has {counted(len(cells), 'cell')}, but "
                    f"the header has {width}. {remedy if grid.delimiter else 'Give every column a name'}, or pass "
                    "--layout baskets if each row is a basket.",
                )
            cells = cells[:width] + [None] * (width - len(cells))
        yield number, cells


def position_of(name: str, names: list[str]) -> int | None:
    """Where a name stands among others: as written, or else in any case and spacing."""
    if name in names:
        return names.index(name)
    return next((position for position, other in enumerate(names) if folded(other) == folded(name)), None)
