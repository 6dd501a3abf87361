"""Writes the typed rows to the table, going by basket key so that no sale is stored twice."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from basket.db.duckdb.database import DuckDB
from basket.db.quoting import Sql
from basket.db.templates import Query
from basket.errors import InputError, StatementError
from basket.lines.source import quoted_names
from basket.load.cells import Cells, sql
from basket.load.columns import Plan, find_position
from basket.load.grid import counted, shown
from basket.load.names import folded, role_of
from basket.load.settings import LoadSettings
from basket.load.target import TargetTable, make_room, require_same_columns


@dataclass(frozen=True)
class Stored:
    rows_read: int
    rows_loaded: int
    rows_removed: int = 0
    baskets_skipped: int = 0
    baskets_replaced: int = 0


def store(database: DuckDB, target: TargetTable, cells: Cells, plans: list[Plan], settings: LoadSettings) -> Stored:
    """Call inside a transaction."""
    typed = sql("typed", cells=cells.relation, plans=plans)
    key = _key(cells, plans, settings, required=bool(target.columns))
    if target.columns:
        require_same_columns(target, cells, plans)
    elif not key or len(cells.parts) == 1 or cells.parts[0].is_numbered:
        return _create(database, target, typed, cells)
    incoming = database.materialize(sql("incoming", typed=typed))
    if target.columns:
        columns = make_room(database, target, cells, plans, incoming)
    else:
        columns = [{"incoming": plan.name, "name": plan.name, "type": Sql(plan.type)} for plan in plans]
    names = {plan.name: column["name"] for plan, column in zip(plans, columns, strict=True)}
    values: dict[str, object] = {"table": target.relation, "columns": columns, "key": [names[name] for name in key]}
    values["rows"] = sql("incoming_rows", incoming=incoming, columns=columns)
    counts = {"skipped": 0, "replaced": 0}
    if key:
        # Two baskets that share a number are told from one that was corrected by where and when they were sold.
        marks = [plan for plan in plans if role_of(plan.name) in ("store", "time") and plan.type != "TIME"]
        marked = [{"name": names[plan.name], "is_time": plan.type in ("DATE", "TIMESTAMP")} for plan in marks]
        versions = database.materialize(sql("versions", stored=bool(target.columns), marks=marked, **values))
        values["versions"] = versions
        counts = database.row(sql("count_versions", versions=versions))
        _require_agreement(versions, counts, cells, target, key, [plan.name for plan in marks], settings)
    new_rows = sql("new_rows", **values)
    if not target.columns:
        loaded, removed = _create(database, target, new_rows, cells).rows_loaded, 0
    else:
        try:
            removed = database.value(sql("delete_replaced", **values)) if counts["replaced"] else 0
            loaded = database.value(sql("insert", new_rows=new_rows, **values))
        except StatementError as error:
            if "Constraint" not in error.cause:
                raise
            raise InputError(f'Table "{target.name}" refuses the rows. {error.cause} Mend the file.') from None
    return Stored(incoming.rows, loaded, removed, counts["skipped"], counts["replaced"])


def _create(database: DuckDB, target: TargetTable, rows: Query, cells: Cells) -> Stored:
    had_rows = target.exists and database.value(sql("count_rows", table=target.relation))
    loaded = database.value(sql("create", table=target.relation, rows=rows, replace=target.exists))
    if had_rows and not loaded:
        raise InputError(
            f'{cells.parts[0].grid.title} has no rows, so table "{target.name}" was kept. Export the file again, '
            "or drop the table if it should be empty."
        )
    return Stored(loaded, loaded)


def _key(cells: Cells, plans: list[Plan], settings: LoadSettings, *, required: bool) -> list[str]:
    if settings.compares_nothing:
        return []
    if settings.layout != "lines":
        return ["basket_id"]
    if settings.key:
        return [cells.names[find_position(cells, name, "basket")] for name in settings.key]
    names = [plan.name for plan in plans]
    fits = [name for name in names if role_of(name) == "basket"] or [name for name in names if folded(name) == "id"]
    if len(fits) != 1 and (required or len(cells.parts) > 1):
        raise InputError(
            f"To load no sale twice, basket load needs the basket key. Pass one of {quoted_names(fits or names)} "
            "with --basket, or --basket none to add every row."
        )
    return fits[:1]


def _require_agreement(
    versions: Query,
    counts: dict[str, Any],
    cells: Cells,
    target: TargetTable,
    key: list[str],
    marks: list[str],
    settings: LoadSettings,
) -> None:
    if not counts["changed"]:
        return
    if cells.parts[0].is_numbered:
        raise InputError(
            f"{cells.parts[0].grid.title} has no basket ids, and its rows are not those at the start of table "
            f'"{target.name}". Pass --basket none if all its baskets are new, or --replace.'
        )
    is_doubtful = counts["moved"] and not settings.key
    if settings.replace_baskets and not is_doubtful:
        return
    example = cells.database.row(sql("changed_basket", versions=versions, key=key, moved=bool(is_doubtful)))
    earlier, later = (
        cells.parts[part].grid.title if part >= 0 else f'table "{target.name}"' for part in example["parts"]
    )
    text = (
        f"{counted(counts['changed'], 'basket')} came before with other lines, such as {quoted_names(key)} "
        f"{', '.join(shown(str(value)) for value in example['key'])}, which differs between {earlier} and {later}. "
        "Nothing was loaded. "
    )
    if is_doubtful:
        same = " ".join(f'--basket "{name}"' for name in key)
        whole = " ".join(f'--basket "{name}"' for name in [*marks, *key])
        raise InputError(
            f"{text}Its store or day differs too. If numbers restart, pass the whole key, such as {whole}. "
            f"If it is one basket, corrected, pass {same} --replace-baskets."
        )
    raise InputError(
        f"{text}Pass --replace-baskets to keep the later lines, or --basket none if the files split baskets "
        "and all their rows are new."
    )
