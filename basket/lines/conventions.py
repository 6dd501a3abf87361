"""Which of a table's columns are named for a role: by a well-known export's headers, or else by their words."""

from __future__ import annotations

from collections.abc import Iterable

from basket.lines.names import POSSIBLE, USUAL, rank_of
from basket.lines.shop_exports import shop_export
from basket.lines.words import plain_name


def export_roles(columns: Iterable[str]) -> dict[str, str]:
    """The role of each column that a well-known export gives one; empty for any other table."""
    by_plain_name = {plain_name(column): column for column in columns}
    export = shop_export(by_plain_name)
    return {
        by_plain_name[plain_name(header)]: role
        for role, headers in (export.headers.items() if export else ())
        for header in headers
        if plain_name(header) in by_plain_name
    }


def name_ranks(role: str, columns: Iterable[str]) -> dict[str, int]:
    """The columns whose names fit a role, 0 the best. Pass all of a table's, since together they tell an export."""
    columns = list(columns)
    export = shop_export(columns)
    if export is not None and role in export.headers:
        headers = list(map(plain_name, export.headers[role]))
        own = {column: headers.index(plain_name(column)) for column in columns if plain_name(column) in headers}
        if own or not headers:
            return own
    ranks = {column: rank_of(column, USUAL[role] + POSSIBLE.get(role, [])) for column in columns}
    return {column: rank for column, rank in ranks.items() if rank is not None}


def candidates(role: str, columns: Iterable[str]) -> list[str]:
    """The columns whose names fit a role best."""
    ranks = name_ranks(role, columns)
    return [column for column, rank in ranks.items() if rank == min(ranks.values())]
