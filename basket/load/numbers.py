"""Decides how the numbers of each column are spelled."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from basket.errors import InputError
from basket.load.cells import Cells


@dataclass(frozen=True)
class Numbers:
    """What the spellings of a column show; see sql/load/numbers.sql. Each list is of examples."""

    position: int
    unreadable: list[str] | None
    unreadable_cells: int
    point_only: list[str] | None
    comma_only: list[str] | None
    either: list[str] | None
    currencies: list[str] | None
    is_plain: bool
    has_codes: bool
    whole_by_point: bool
    whole_by_comma: bool


def survey_numbers(cells: Cells, positions: Collection[int]) -> dict[int, Numbers]:
    rows = cells.database.rows(cells.sql("numbers", positions=list(positions))) if positions else []
    return {row["position"]: Numbers(**row) for row in rows}


def decimal_mark(cells: Cells, column: Numbers, others: Collection[Numbers], given: str | None) -> str:
    """The column's decimal mark: the user's, or the one that it shows, or the one that the other columns show."""
    position = column.position
    if cells.has_fractions(position):
        if column.comma_only:
            raise InputError(
                f"{cells.describe(position, column.comma_only)} is text with a decimal comma, among cells that hold "
                "numbers. Turn it into a number there too."
            )
        return "."
    if given is not None:
        if contrary := column.comma_only if given == "." else column.point_only:
            raise InputError(
                f'{cells.describe(position, contrary)} is not a number with the decimal mark "{given}". '
                "Mend the cell, or leave out --decimal."
            )
        return given
    if column.point_only and column.comma_only:
        raise InputError(
            f"{cells.describe(position, column.comma_only)} has a decimal comma, but "
            f"{cells.describe(position, column.point_only)} has a decimal point. Write all numbers one way."
        )
    if column.point_only or column.comma_only or not column.either:
        return "," if column.comma_only else "."
    points = any(other.point_only or cells.has_fractions(other.position) for other in others)
    commas = any(other.comma_only for other in others)
    delimiters = {part.grid.delimiter for part in cells.parts}
    if not commas and (points or (column.is_plain and ";" not in delimiters)):
        return "."
    if commas and not points and not (column.is_plain and "," in delimiters):
        return ","
    raise InputError(
        f"{cells.describe(position, column.either)} may have a decimal mark or a thousands separator. "
        "Pass --decimal . if the file writes one half as 0.5, or --decimal , if as 0,5."
    )
