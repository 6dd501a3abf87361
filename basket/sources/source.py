"""The rows that a run reads: a table, a view, a query or a DataFrame, less what --where rules out."""

from __future__ import annotations

import re
from dataclasses import dataclass

from basket.db.database import Column, Database
from basket.db.quoting import Sql, identifier
from basket.db.templates import WORK_PREFIX, render
from basket.errors import InputError, StatementError, did_you_mean
from basket.settings import BasketSettings, RunSettings
from basket.sources.conventions import is_conventional
from basket.sources.frames import as_scannable, one_hot_lines


@dataclass(frozen=True)
class Source:
    relation: Sql  # fit to follow FROM, before an alias
    name: str  # the default name of a run
    title: str  # how a message starts: Table "sales"
    columns: tuple[Column, ...]
    stable: bool  # a stored table: cheap to scan again, and the same within a transaction

    def column(self, name: str, flag: str) -> Column:
        """The column of that name, in any letter case."""
        for column in self.columns:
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
    relation = render("sources/filtered", relation=source.relation, name=source.name, where=Sql(settings.where))
    database.check_one_select(f"SELECT * FROM {relation}", "--where")
    _checked_columns(database, relation, "--where")
    stable = source.stable and not re.search(r"(?i)\b(select|random|uuid\w*|gen_random_uuid)\b", settings.where)
    return Source(relation, source.name, source.title, source.columns, stable)


def open_table(database: Database, table: object, flag: str) -> Source:
    """A table or view by name, plain or qualified, or a DataFrame."""
    if not isinstance(table, str):
        relation = database.register("frame_" + flag.strip("-").replace("-", "_"), as_scannable(table, flag))
        return Source(relation, "frame", "The DataFrame", tuple(database.columns(relation)), stable=False)
    tables = database.rows(render("sources/tables", prefix=WORK_PREFIX))
    for found in tables:
        parts = found["catalog"], found["schema"], found["name"]
        spellings: list[tuple[str, ...]] = [parts, parts[1:]] if found["in_reach"] else [parts]
        if found["on_path"]:
            spellings.append(parts[2:])
        if found["schema"] == "main":
            spellings.append(parts[::2])
        if any(table.lower() in (".".join(s).lower(), identifier(*s).lower()) for s in spellings):
            relation = identifier(*parts)
            columns = _checked_columns(database, relation, f'{flag} "{table}"')
            return Source(relation, found["name"], f'Table "{table}"', columns, found["stored"])
    names = [t["name"] if t["on_path"] else f"{t['schema']}.{t['name']}" for t in tables if not t["results"]]
    hint = did_you_mean(table, names) or (
        f" Its tables are {quoted_names(names)}." if names else " It has no tables; add one with basket load."
    )
    raise InputError(f'The database has no table "{table}".{hint} Pass it with {flag}.')


def _lines_if_one_hot(settings: RunSettings) -> object:
    if isinstance(settings.table, str) or not isinstance(settings, BasketSettings) or settings.basket or settings.item:
        return settings.table
    frame = as_scannable(settings.table, "--table")
    has_ids = any(is_conventional(str(name), "basket") for name in getattr(frame, "column_names", frame.columns))
    lines = None if has_ids else one_hot_lines(frame)
    return frame if lines is None else lines


def _from_query(database: Database, query: str) -> Source:
    query = query.strip().rstrip(";")
    database.check_one_select(query, "--query")
    relation = Sql(f"(\n{query}\n)")
    return Source(relation, "query", "The query", _checked_columns(database, relation, "--query"), stable=False)


def _checked_columns(database: Database, relation: Sql, flag: str) -> tuple[Column, ...]:
    try:
        return tuple(database.columns(relation))
    except StatementError as error:
        raise InputError(f"{flag} cannot be run. {error.cause}") from None
