"""What a table remembers of its loads: the files that it took, their lines, and what they settled.

The ledgers of a database share a schema. A table names its ledger in its comment, which follows it through a
rename and is gone when it is dropped or replaced.
"""

from __future__ import annotations

import json
import re
import time
import uuid
from dataclasses import asdict, dataclass, field
from typing import Any

import pyarrow as pa

from basket.db.duckdb.database import DuckDB
from basket.db.quoting import Sql, identifier
from basket.db.templates import Query, all_rows, render
from basket.errors import InputError
from basket.load.key import Compared
from basket.load.target import LEDGER_SCHEMA, TargetTable

INHERITED = 0  # in place of a file's number: the lines that the table held when its ledger began
_TABLES = {"tables", "files", "lines"}
_MARK = re.compile(r" ?\[basket ledger (\w+)\]")


@dataclass
class Settled:
    """How a table's files are read and compared. The dictionaries go by a column's folded name."""

    began: float = field(default_factory=time.time)
    is_inherited: bool = False  # the table had rows before it had a ledger
    key: list[str] = field(default_factory=list)
    sale_columns: list[str] = field(default_factory=list)
    decimal_marks: dict[str, str] = field(default_factory=dict)
    date_orders: dict[str, str] = field(default_factory=dict)
    drops_point_zero: dict[str, bool] = field(default_factory=dict)
    na_is_empty: dict[str, bool] = field(default_factory=dict)
    keeps_clock: dict[str, bool] = field(default_factory=dict)  # else a time with an offset is turned into UTC


@dataclass
class LoadedFile:
    path: str
    sheet: str | None
    sha256: str
    bytes: int
    file: int = 0  # counts from 1, in the order of loading
    first_edition: int = 0  # the number of the file that this one changes or continues, or its own
    rows: int = 0
    baskets: int = 0
    basket_numbers: list[list[int]] = field(default_factory=list)  # [start, stop) ranges, for baskets without ids


class Ledger:
    def __init__(self, database: DuckDB, target: TargetTable) -> None:
        """Read the table's ledger, or begin one. Nothing is written before `open`."""
        self._database, self._target = database, target
        tables = database.rows(render("load/ledger:comments"))
        own = {table["name"] for table in tables if table["schema"].lower() == LEDGER_SCHEMA}
        if own - _TABLES and not own >= _TABLES:
            raise InputError(f'Schema "{LEDGER_SCHEMA}" holds tables that basket did not make. Move them to another.')
        self._has_tables = own >= _TABLES
        self._comments = {f"{table['schema']}.{table['name']}".lower(): table["comment"] for table in tables}
        entries = database.rows(all_rows(self.table("tables"))) if self._has_tables else []
        marks = {mark for comment in self._comments.values() for mark in _MARK.findall(comment)}
        self._unmarked = [entry for entry in entries if entry["ledger"] not in marks]
        self.id, self.settled = uuid.uuid4().hex[:12], Settled()
        self.files: list[LoadedFile] = []
        self.checksums: dict[str, list[Any]] = {}  # by path: the file's stamp, and its SHA-256 at that time
        self.is_new = True
        if target.columns:
            self._find(entries)

    def table(self, *name: str) -> Sql:
        return identifier(self._database.catalog, LEDGER_SCHEMA, *name)

    @property
    def lines(self) -> Query:
        return render("load/ledger:lines", ledger=self)

    def _find(self, entries: list[dict[str, Any]]) -> None:
        target = self._target
        marks = _MARK.findall(self._comments.get(target.qualified_name, ""))
        marked = next((entry for entry in entries if entry["ledger"] in marks), None)
        namesake = next((entry for entry in self._unmarked if entry["table_name"] == target.qualified_name), None)
        if entry := marked or (namesake if namesake and self._lost_only_its_mark(namesake) else None):
            self.id, self.settled, self.is_new = entry["ledger"], _settled(entry), False
            self.checksums = json.loads(entry["checksums"])
            self.files = [LoadedFile(**row) for row in self._database.rows(render("load/ledger:files", ledger=self))]
        else:
            self.id = uuid.uuid4().hex[:12]
            self.settled.is_inherited = target.rows > 0
            if namesake and target.rows:
                self.settled.keeps_clock = _settled(namesake).keeps_clock

    def _lost_only_its_mark(self, entry: dict[str, Any]) -> bool:
        """Whether this is still the table that a ledger knows, as after a new comment or EXPORT DATABASE."""
        if entry["table_rows"] != self._target.rows:
            return False
        self.id = entry["ledger"]
        rows = self._table_lines(Compared.of(self._target.columns, [], _settled(entry).sale_columns))
        known = self._database.value(render("load/ledger:count_known", ledger=self, rows=rows))
        return bool(2 * known > self._target.rows)

    def _table_lines(self, columns: Compared, file: int = INHERITED) -> Query:
        return render("load/digests:for_ledger", table=self._target.relation, columns=columns, file=file)

    def open(self, columns: Compared) -> None:
        """Inside the load's transaction: make the recorded lines ready to be compared under this key."""
        if not self._has_tables:
            self._database.run(render("load/ledger:create", ledger=self))
        key = [column.name for column in columns.key]
        if self.is_new and self.settled.is_inherited:
            self.add_lines(self._table_lines(columns))
        elif not self.is_new and key != self.settled.key:
            lines = self._database.materialize(
                render("load/ledger:rekeyed", ledger=self, rows=self._table_lines(columns))
            )
            self.forget_lines([INHERITED, *(file.file for file in self.files)])
            self.add_lines(lines)
        self.settled.key, self.settled.sale_columns = key, [column.name for column in columns.sale]

    def add_table(self, columns: Compared, file: int) -> None:
        """Record that the whole table is the lines of one file."""
        self.add_lines(self._table_lines(columns, file))

    def add_lines(self, rows: Query) -> None:
        self._database.run(render("load/ledger:add_lines", ledger=self, rows=rows))

    def forget_lines(self, files: list[int]) -> None:
        self._database.run(render("load/ledger:forget_lines", ledger=self, files=files))

    def close(self, files: list[LoadedFile], table_rows: int) -> None:
        """Inside the load's transaction: record the files that it applied, and tie the table to this ledger."""
        database, name = self._database, self._target.qualified_name
        if files:
            records = database.register("files", pa.Table.from_pylist(list(map(asdict, files))))
            database.run(render("load/ledger:add_files", ledger=self, files=records))
        state = {"settled": json.dumps(asdict(self.settled)), "checksums": json.dumps(self.checksums)}
        database.run(render("load/ledger:save", ledger=self, name=name, rows=table_rows, **state))
        comment = self._comments.get(name, "") if self._target.columns else ""
        if _MARK.findall(comment) != [self.id]:
            comment = f"{_MARK.sub('', comment)} [basket ledger {self.id}]".strip()
            database.run(render("load/ledger:mark", table=self._target.relation, comment=comment))
        gone = [e["ledger"] for e in self._unmarked if e["table_name"] == name or e["table_name"] not in self._comments]
        gone += _MARK.findall(self._comments.get(name, ""))  # of the table that --replace has overwritten
        if ids := sorted(set(gone) - {self.id}):
            database.run(render("load/ledger:forget", ledger=self, ids=ids))


def _settled(entry: dict[str, Any]) -> Settled:
    try:
        return Settled(**json.loads(entry["settled"]))
    except TypeError:
        raise InputError("The table was loaded by a newer release of basket. Upgrade basket.") from None
