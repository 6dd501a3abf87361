"""The table that a load writes to."""

from __future__ import annotations

import logging
from dataclasses import dataclass

from basket.db.database import Column
from basket.db.duckdb.database import DuckDB
from basket.db.quoting import Sql, identifier
from basket.db.templates import render
from basket.db.work_tables import WORK_PREFIX
from basket.errors import InputError
from basket.lines.source import quoted_names
from basket.load.cells import Cells, sql
from basket.load.columns import Plan
from basket.load.header import position_of
from basket.load.settings import LoadSettings

log = logging.getLogger("basket")

# The types that a first file gives where it has only whole numbers, or only days.
_WIDER = {("BIGINT", "DOUBLE"), ("DATE", "TIMESTAMP")}


@dataclass(frozen=True)
class TargetTable:
    name: str
    relation: Sql
    exists: bool
    columns: tuple[Column, ...]  # empty unless rows are added to it


def find_target(database: DuckDB, settings: LoadSettings) -> TargetTable:
    name = settings.table
    schemas = {row["name"].lower(): row["name"] for row in database.rows(sql("schemas"))}
    first, dot, rest = name.partition(".")
    schema, table = (schemas[first.lower()], rest) if dot and rest and first.lower() in schemas else (None, name)
    schema = schema or database.value("SELECT current_schema()")
    neighbours = [
        found
        for found in database.rows(render("db/tables", prefix=WORK_PREFIX))
        if found["catalog"] == database.catalog and found["schema"] == schema
    ]
    if table.lower().startswith(WORK_PREFIX) or any(found["results"] for found in neighbours):
        raise InputError(f'--table "{name}" is kept for basket\'s own tables. Choose another name, such as sales.')
    found = next((found for found in neighbours if found["name"].lower() == table.lower()), None)
    relation = identifier(database.catalog, schema, table)
    if found and not found["stored"]:
        raise InputError(f'"{name}" is a view, which cannot be loaded into. Choose another name with --table.')
    if found and not (settings.replace or settings.adds_to_table):
        raise InputError(f'Table "{name}" exists. Pass --append to add to it, or --replace to overwrite it.')
    columns = tuple(database.columns(relation)) if found and settings.adds_to_table else ()
    return TargetTable(name, relation, found is not None, columns)


def matching_columns(target: TargetTable, cells: Cells) -> dict[int, Column]:
    """The table's column for each of the file's that it has."""
    names = [column.name for column in target.columns]
    found = {position: position_of(name, names) for position, name in enumerate(cells.names)}
    return {position: target.columns[index] for position, index in found.items() if index is not None}


def require_same_columns(target: TargetTable, cells: Cells, plans: list[Plan]) -> None:
    matched = matching_columns(target, cells)
    used = [matched.get(plan.position) for plan in plans]
    faults = []
    if extra := [plan.name for n, plan in enumerate(plans) if used[n] is None or used[n] in used[:n]]:
        faults.append(f"has {quoted_names(extra)}")
    if lacking := [column.name for column in target.columns if column not in used]:
        faults.append(f"lacks {quoted_names(lacking)}")
    if faults:
        raise InputError(
            f'Compared with table "{target.name}", {cells.parts[0].grid.title} {" and ".join(faults)}. '
            "Export the same columns, alter the table, or load into another."
        )


def make_room(
    database: DuckDB, target: TargetTable, cells: Cells, plans: list[Plan], incoming: Sql
) -> list[dict[str, str]]:
    """The type in which each incoming column is stored. Widens a column, or refuses, before any value is rounded."""
    if any(column.type == "TIMESTAMP WITH TIME ZONE" for column in target.columns):
        database.configure(TimeZone="UTC")  # in which all times are read
    matched, stored = matching_columns(target, cells), []
    for plan in plans:
        column = matched[plan.position]
        type_ = column.type
        if type_ not in (plan.type, "VARCHAR"):
            lost = database.value(
                sql("lost_value", incoming=incoming, name=plan.name, own=Sql(plan.type), stored=column)
            )
            if lost is not None:
                widened = (type_, plan.type) in _WIDER and not database.value(
                    sql("lost_in_table", table=target.relation, name=column.name, own=Sql(type_), wider=Sql(plan.type))
                )
                if not widened:
                    raise InputError(
                        f'Column "{column.name}" of table "{target.name}" is {type_}, which cannot hold {lost} as it '
                        "is. Alter the column's type, or load into another table."
                    )
                type_ = plan.type
                database.run(sql("widen", table=target.relation, name=column.name, type=Sql(type_)))
                log.info('Column "%s" is now %s, to hold %s.', column.name, type_, lost)
        stored.append({"incoming": plan.name, "name": column.name, "type": Sql(type_)})
    return stored
