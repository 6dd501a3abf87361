"""Decides how the numbers of each column are spelled."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from basket.errors import InputError
from basket.load.cells import Cells, sql
from basket.load.names import folded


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
    rows = (
        cells.database.rows(sql("numbers", spellings=cells.spellings, positions=list(positions))) if positions else []
    )
    return {row["position"]: Numbers(**row) for row in rows}


def decimal_mark(
    cells: Cells, column: Numbers, others: Collection[Numbers], given: str | None, settled: Mapping[str, str]
) -> str:
    """The column's decimal mark: the user's, or that of earlier files, or the one that it or other columns show."""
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
    if earlier := settled.get(folded(cells.names[position])):
        if contrary := column.comma_only if earlier == "." else column.point_only:
            other = "," if earlier == "." else "."
            raise InputError(
                f'{cells.describe(position, contrary)} does not have the decimal mark "{earlier}" of the table\'s '
                f"earlier files. Export it as they were, or load it alone with --decimal {other}"
            )
        return earlier
    if column.point_only and column.comma_only:
        raise InputError(
            f"{cells.describe(position, column.comma_only)} has a decimal comma, but "
            f"{cells.describe(position, column.point_only)} has a decimal point. Write all numbers one way."
        )
    if column.point_only or column.comma_only or not column.either:
        return "," if column.comma_only else "."
    if len(usual := set(settled.values())) == 1:
        return usual.pop()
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
