"""The rows that a run reads: a table, a view, a query or a DataFrame, less what --where rules out."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from basket.db.database import Column, Database, Reader
from basket.db.quoting import Sql
from basket.db.templates import Query, bracketed, render
from basket.errors import InputError, StatementError, did_you_mean
from basket.lines.conventions import is_conventional
from basket.lines.frames import as_scannable, one_hot_lines
from basket.lines.settings import BasketSettings
from basket.settings import RunSettings


@dataclass(frozen=True)
class Source:
    home: Reader  # the database that can read `relation`
    relation: Query  # fit to follow FROM, before an alias
    name: str  # the default name of a run
    title: str  # how a message starts: Table "sales"
    columns: tuple[Column, ...]
    stable: bool  # a stored table: cheap to scan again, and the same within a transaction

    def column(self, name: str, flag: str) -> Column:
        """The column of that name, or else in another letter case."""
        for column in sorted(self.columns, key=lambda column: column.name != name):
            if column.name.casefold() == name.casefold():
                return column
        names = [column.name for column in self.columns]
        hint = did_you_mean(name, names) or f" Its columns are {quoted_names(names)}."
        raise InputError(f'{self.title} has no column "{name}".{hint} Pass it with {flag}.')


def quoted_names(names: list[str], most: int = 20) -> str:
    shown = ", ".join(f'"{name}"' for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def open_source(database: Database, settings: RunSettings) -> Source:
    if settings.query is not None:
        source = _from_query(database, settings.query)
    else:
        source = open_table(database, _lines_if_one_hot(settings), "--table")
    if settings.where is None:
        return source
    relation = render("lines/filtered", relation=source.relation, name=source.name, where=Sql(settings.where))
    source.home.check_one_select(render("db/no_rows", relation=relation), "--where")
    _checked_columns(database, source.home, relation, "--where")
    stable = source.stable and not re.search(r"(?i)\b(select|random|uuid\w*|gen_random_uuid)\b", settings.where)
    return replace(source, relation=relation, stable=stable)


def open_table(database: Database, table: object, flag: str) -> Source:
    """A table or view by name, plain or qualified, or a DataFrame."""
    if not isinstance(table, str):
        relation = database.register("frame_" + flag.strip("-").replace("-", "_"), as_scannable(table, flag))
        return Source(database, relation, "frame", "The DataFrame", tuple(database.columns(relation)), stable=False)
    home = database.origin
    if found := home.find_table(table):
        columns = _checked_columns(database, home, found.relation, f'{flag} "{table}"')
        return Source(home, found.relation, found.name, f'Table "{table}"', columns, found.stable and home is database)
    names = home.table_names()
    hint = did_you_mean(table, names) or (
        f" Its tables are {quoted_names(names)}." if names else " It has no tables; add one with basket load."
    )
    raise InputError(f'The database has no table "{table}".{hint} Pass it with {flag}.')


def snapshot(database: Database, source: Source, columns: Iterable[Column]) -> Source:
    """As a stored table of `database`. Any other source is copied: it may be slow, change or lie elsewhere."""
    if source.stable:
        return source
    at_home = [replace(column, as_text=False) for column in dict.fromkeys(columns)]
    rows = render("lines/needed", relation=source.relation, columns=at_home, as_text=source.home is not database)
    return replace(source, home=database, relation=database.materialize(rows, source=source.home), stable=True)


def _lines_if_one_hot(settings: RunSettings) -> object:
    if isinstance(settings.table, str) or not isinstance(settings, BasketSettings) or settings.basket or settings.item:
        return settings.table
    frame = as_scannable(settings.table, "--table")
    has_ids = any(is_conventional(str(name), "basket") for name in getattr(frame, "column_names", frame.columns))
    lines = None if has_ids else one_hot_lines(frame)
    return frame if lines is None else lines


def _from_query(database: Database, query: str) -> Source:
    query = query.strip().rstrip(";")
    home, relation = database.origin, bracketed(Sql(query))
    home.check_one_select(query, "--query")
    columns = _checked_columns(database, home, relation, "--query")
    return Source(home, relation, "query", "The query", columns, stable=False)


def _checked_columns(database: Database, home: Reader, relation: Query, flag: str) -> tuple[Column, ...]:
    try:
        return tuple(replace(column, as_text=home is not database) for column in home.columns(relation))
    except StatementError as error:
        raise InputError(f"{flag} cannot be run. {error.cause}") from None
