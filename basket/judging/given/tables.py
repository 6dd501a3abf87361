"""Reads the rules that other tools wrote: the names on each side, as they stand there."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from basket.db.database import Database
from basket.db.templates import all_rows
from basket.errors import InputError
from basket.lines.frames import as_scannable
from basket.lines.tables import open_table, quoted_names
from basket.load.lists import QUOTED_ITEM, listed_items

MOST_RULES = 500_000
# As mlxtend, Spark, and arules or basket name them.
SIDE_COLUMNS = (("antecedents", "consequents"), ("antecedent", "consequent"), ("lhs", "rhs"))
ARROW = "=>"


class Side(NamedTuple):
    names: tuple[str, ...]
    unquoted: bool = False  # so a name with a comma has come apart


class GivenRule(NamedTuple):
    lhs: Side
    rhs: Side


def read_rules(database: Database, given: Any) -> list[GivenRule]:
    """`given` is a table's name, a file or a DataFrame."""
    frame = _as_frame(database, os.fspath(given) if isinstance(given, os.PathLike) else given)
    if not len(frame):
        return []
    if len(frame) > MOST_RULES:
        raise InputError(f"--rules has more than {MOST_RULES:,} rows. Pass fewer, or find the rules with basket mine.")
    rules = [GivenRule(_side(lhs), _side(rhs)) for lhs, rhs in _cells(frame)]
    for row, rule in enumerate(rules, 1):
        if not rule.rhs.names:
            raise InputError(f"Row {row:,} of --rules has no right side. Remove it.")
    return rules


def rejoined(side: Side, with_commas: Mapping[tuple[str, ...], str]) -> tuple[str, ...]:
    """The names of a side. `with_commas` has the shop's names that hold a comma, by their `pieces`."""
    if not (side.unquoted and with_commas):
        return side.names
    names, rest = [], side.names
    while rest:
        starts = (pieces(rest[:length]) for length in range(len(rest), 0, -1))
        known = next((start for start in starts if start in with_commas), None)
        names.append(with_commas[known] if known else rest[0])
        rest = rest[len(known) if known else 1 :]
    return tuple(names)


def pieces(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(text.strip().casefold() for text in texts if text.strip())


def _as_frame(database: Database, given: Any) -> Any:
    """An Arrow table or a pandas frame. Past `MOST_RULES`, rows may be missing."""
    if isinstance(given, list | tuple):
        if not all(isinstance(rule, str) for rule in given):
            raise InputError('--rules must be a table, a file, a DataFrame, or a list of texts like "{a,b} => {c}".')
        return pa.table({"rules": pa.array(given, pa.string())})
    if not isinstance(given, str):
        return as_scannable(given, "--rules")
    if database.origin.find_table(given) is None and Path(given).suffix.lower() in (".csv", ".tsv", ".txt", ".parquet"):
        return _read_file(Path(given))
    table = open_table(database, given, "--rules")
    with table.home.stream(all_rows(table.relation)) as stream:
        return _first_rows(stream)


def _read_file(file: Path) -> Any:
    import pandas as pd

    try:
        if file.suffix.lower() == ".parquet":
            return pd.read_parquet(file)
        with file.open(encoding="utf-8-sig") as text:
            header = re.sub(r'"[^"]*"', "", text.readline())
        # R separates by spaces unless told otherwise, and writes row names without a header, which pandas expects.
        separator = next((mark for mark in "\t;, " if mark in header), "\t")
        return pd.read_csv(file, sep=separator, dtype=str, keep_default_na=False, nrows=MOST_RULES + 1)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f'--rules: "{file}" cannot be read. {cause}. Pass a CSV or Parquet file.') from None


def _first_rows(stream: pa.RecordBatchReader) -> pa.Table:
    batches, rows = [], 0
    for batch in stream:
        batches.append(batch)
        if (rows := rows + batch.num_rows) > MOST_RULES:
            break
    return pa.Table.from_batches(batches, stream.schema)


def _cells(frame: Any) -> Iterable[Sequence[Any]]:
    """The two sides of each row."""
    is_arrow = isinstance(frame, pa.Table)
    columns = {str(name).strip().casefold(): name for name in (frame.column_names if is_arrow else frame.columns)}

    def cells(column: str) -> list[Any]:
        return list(frame[columns[column]].to_pylist() if is_arrow else frame[columns[column]])

    for lhs, rhs in SIDE_COLUMNS:
        if lhs in columns and rhs in columns:
            return zip(cells(lhs), cells(rhs), strict=True)
    for texts in map(cells, columns):
        if ARROW in str(texts[0]):
            return (_split(row, text) for row, text in enumerate(texts, 1))
    raise InputError(
        "--rules needs the columns antecedents and consequents, or lhs and rhs, or one with text such as "
        f'"{{a,b}} => {{c}}". Its columns are {quoted_names([str(name) for name in columns.values()])}.'
    )


def _split(row: int, text: Any) -> list[str]:
    text = str(text)
    # An item may hold an arrow too, but not between braces.
    between_braces = text.find(f"}} {ARROW} {{")
    position = text.find(ARROW, max(between_braces, 0))
    if position < 0:
        raise InputError(f'Row {row:,} of --rules is no rule such as "{{a,b}} => {{c}}". Correct or remove it.')
    return [text[:position], text[position + len(ARROW) :]]


def _side(cell: Any) -> Side:
    if isinstance(cell, str):
        return _side_in_text(cell)
    return Side(_names(cell if isinstance(cell, Iterable) else [cell]))


@lru_cache(maxsize=50_000)
def _side_in_text(text: str) -> Side:
    items = listed_items(text)
    if items is None:
        return Side(_names(piece.strip() for piece in text.split(",")), unquoted=True)
    first = text.strip().removeprefix("frozenset(").removeprefix("c(")[1:]
    return Side(_names(items), unquoted=QUOTED_ITEM.match(first) is None)


def _names(items: Iterable[Any]) -> tuple[str, ...]:
    """pandas holds whole numbers beside gaps as floats, and a gap as NaN."""
    whole = (int(item) if isinstance(item, float) and item.is_integer() else item for item in items)
    return tuple(str(item) for item in whole if not _is_gap(item))


def _is_gap(item: Any) -> bool:
    return not item.strip() if isinstance(item, str) else str(item) in ("None", "nan", "<NA>")
