"""A user's table, view, query or DataFrame, and the tables that are joined to it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from basket.db.database import Column, Database, Reader, Table
from basket.db.templates import Query, render
from basket.errors import InputError, StatementError, did_you_mean
from basket.lines.frames import as_scannable


@dataclass(frozen=True)
class Join:
    """The products or the orders of the lines. A line meets at most one row."""

    kind: str  # products or orders
    named: str | None  # as the flag would name the table; None for a DataFrame
    table: Source
    keys: tuple[tuple[Column, Column], ...]  # a column of the lines, and the table's that it equals
    condition: Query  # the same in SQL, between the aliases `line` and `kind`
    columns: Mapping[Column, Column]  # the table's other columns, by what they are called beside the lines
    lines: int
    unmatched: int


@dataclass(frozen=True)
class Source:
    home: Reader  # the database that can read `relation`
    relation: Query  # fit to follow FROM, before an alias
    name: str  # the default name of a run
    title: str  # how a message starts: Table "sales"
    columns: tuple[Column, ...]
    stable: bool  # a stored table: cheap to scan again, and the same within a transaction
    table: Table | None = None  # where the rows are those of a table or view with a name
    joins: tuple[Join, ...] = ()
    unjoined: Query | None = None  # the same rows without the joins, where those can be left out
    layout: Literal["lines", "lists", "answers", "orders"] = "lines"  # what the user's rows were; see layouts.py

    def column(self, name: str, flag: str) -> Column:
        """The column of that name, or else in another letter case."""
        if column := self.find(name):
            return column
        names = [column.name for column in self.columns]
        hint = did_you_mean(name, names) or f" Its columns are {quoted_names(names)}."
        raise InputError(f'{self.title} has no column "{name}".{hint} Pass it with {flag}.')

    def find(self, name: str) -> Column | None:
        exact_first = sorted(self.columns, key=lambda column: column.name != name)
        return next((column for column in exact_first if column.name.casefold() == name.casefold()), None)

    def joined(self, kind: str) -> Join | None:
        return next((join for join in self.joins if join.kind == kind), None)

    @property
    def own_columns(self) -> list[Column]:
        return [column for column in self.columns if all(column not in join.columns for join in self.joins)]

    def with_joins_for(self, columns: Collection[Column]) -> Source:
        """Without the joins that give none of these columns."""
        if self.unjoined is None:
            return self
        needed = [join for join in self.joins if any(column in join.columns for column in columns)]
        relation = render("lines/joins:joined", lines=self.unjoined, joins=needed) if needed else self.unjoined
        stable = self.stable and all(join.table.stable for join in needed)
        return replace(self, relation=relation, unjoined=None, stable=stable)


def quoted_names(names: list[str], most: int = 20) -> str:
    shown = ", ".join(f'"{name}"' for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def mentions(sql: str, name: str) -> bool:
    """Whether the user's SQL may name that column."""
    return re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", sql) is not None


def open_table(database: Database, table: object, flag: str) -> Source:
    """A table or view by name, plain or qualified, or a DataFrame."""
    if not isinstance(table, str):
        relation = database.register("frame_" + flag.strip("-").replace("-", "_"), as_scannable(table, flag))
        return Source(database, relation, "frame", "The DataFrame", tuple(database.columns(relation)), stable=False)
    home = database.origin
    if found := home.find_table(table):
        columns = checked_columns(database, home, found.relation, f'{flag} "{table}"')
        stable = found.stable and home is database
        return Source(home, found.relation, found.name, f'Table "{table}"', columns, stable, found)
    names = home.table_names()
    hint = did_you_mean(table, names) or (
        f" Its tables are {quoted_names(names)}." if names else " It has no tables; add one with basket load."
    )
    raise InputError(f'The database has no table "{table}".{hint} Pass it with {flag}.')


def snapshot(database: Database, source: Source, columns: Iterable[Column]) -> Source:
    """As a stored table of `database`. Any other source is copied: it may be slow, change or lie elsewhere."""
    columns = list(dict.fromkeys(columns))
    source = source.with_joins_for(columns)
    if source.stable:
        return source
    needed = [at_home(database, source, column) for column in columns]
    rows = render("lines/needed", relation=source.relation, columns=needed, as_text=source.home is not database)
    return replace(source, home=database, relation=database.materialize(rows, source=source.home), stable=True)


def at_home(database: Database, source: Source, column: Column) -> Column:
    """The column as SQL meets it in the database that holds `source`."""
    return column if source.home is database else replace(column, as_text=False)


def checked_columns(database: Database, home: Reader, relation: Query, flag: str) -> tuple[Column, ...]:
    try:
        return tuple(replace(column, as_text=home is not database) for column in home.columns(relation))
    except StatementError as error:
        raise InputError(f"{flag} cannot be run. {error.cause}") from None
