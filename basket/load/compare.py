"""Compares arriving baskets with the table and its ledger by key, so that no sale is stored twice or lost."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from basket.db.duckdb.database import DuckDB
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.errors import InputError
from basket.lines.source import quoted_names
from basket.load.arrivals import Arrival
from basket.load.grid import counted, shown
from basket.load.key import Compared
from basket.load.ledger import INHERITED, Ledger
from basket.load.settings import LoadSettings
from basket.load.target import TargetTable
from basket.load.versions import Basket, Outcome, Rules, Version

log = logging.getLogger("basket")

_STORED = -1  # in place of a file's number: the table's own version
_KEYLESS, _BETWEEN_KEY_PARTS = "\x1f", "\x1e"  # see sql/load/digests.sql
_CHANGES = pa.schema({"basket": pa.string(), "digest": pa.uint64(), "added": pa.int64(), "removed": pa.int64()})
_BATCH_CHANGES = 50_000
_FEW_BASKETS = 5


@dataclass
class Changes:
    """What a load does to the table."""

    to_add: WorkTable | None = None  # the numbers of arriving lines; None for all
    to_remove: Query | None = None  # the rowids of stored lines
    baskets_skipped: int = 0
    baskets_replaced: int = 0
    baskets_joined: int = 0
    baskets_outdated: int = 0
    repeated_lines: int = 0  # skipped, and in no skipped basket


@dataclass
class Comparison:
    database: DuckDB
    target: TargetTable
    ledger: Ledger
    columns: Compared
    arrivals: list[Arrival]
    settings: LoadSettings

    def __post_init__(self) -> None:
        self._outcomes: Counter[Outcome] = Counter()
        self._examples: dict[Outcome, tuple[str, int, int]] = {}  # a basket, and the two files that differ
        self._renumbered: Counter[int] = Counter()  # by file: its own baskets that now have wholly other items
        self._repeated_lines = 0
        self._files = {file.file: file for file in (*self.ledger.files, *(a.record for a in self.arrivals))}
        self._arriving = {arrival.record.file: arrival for arrival in self.arrivals}
        self._completed = {a.earlier.file: a for a in self.arrivals if a.earlier and a.is_complete_edition}
        first_editions = {INHERITED: INHERITED} | {number: file.first_edition for number, file in self._files.items()}
        first = self.arrivals[0]
        is_named = self.settings.names_one_file and (not first.earlier or first.earlier.path != first.record.path)
        self._rules = Rules(self.settings, first_editions, is_named)

    def changes(self, arriving: WorkTable) -> Changes:
        """Also records the arriving versions in the ledger."""
        database, recorded = self.database, self.ledger.lines
        met = render(
            "load/versions:baskets_met", arriving=arriving, recorded=recorded, unfinished=list(self._completed)
        )
        baskets = database.materialize(met)
        stored = database.materialize(
            render("load/digests:stored", table=self.target.relation, columns=self.columns, baskets=baskets)
        )
        history = database.materialize(render("load/versions:history", recorded=recorded, baskets=baskets))
        lines = render("load/versions:all_lines", arriving=arriving, stored=stored, history=history)
        versions = database.materialize(render("load/versions:versions", lines=lines, first=min(self._arriving)))
        with database.stream(render("load/versions:contested_lines", lines=lines, versions=versions)) as batches:
            decided = pa.Table.from_batches(list(self._decided(batches)), _CHANGES)
        self._require_agreement()
        changes = database.register("changes", decided)
        self.ledger.add_lines(render("load/versions:news", arriving=arriving, versions=versions))
        repeats = database.row(render("load/versions:count_repeats", versions=versions))
        to_add = render("load/versions:lines_to_add", arriving=arriving, versions=versions, changes=changes)
        to_remove = render("load/versions:changed_lines", lines=stored, changes=changes, count="removed")
        return Changes(
            to_add=database.materialize(to_add),
            to_remove=to_remove if decided.num_rows else None,
            baskets_skipped=repeats["baskets"] + self._outcomes[Outcome.UNCHANGED],
            baskets_replaced=self._outcomes[Outcome.REPLACED],
            baskets_joined=self._outcomes[Outcome.JOINED],
            baskets_outdated=self._outcomes[Outcome.OUTDATED] + self._outcomes[Outcome.OVERRULED],
            repeated_lines=repeats["keyless_lines"] + self._repeated_lines,
        )

    def _decided(self, batches: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
        rows = (row for batch in batches for row in zip(*(c.to_pylist() for c in batch.columns), strict=True))
        changes: list[tuple[str, int, int, int]] = []
        for key, lines in groupby(rows, itemgetter(0)):
            versions = {}
            for file, of_file in groupby(lines, itemgetter(1)):
                _, _, digests, items, stores, days = zip(*of_file, strict=True)
                versions[file] = Version(file, Counter(digests), set(items), set(stores), set(days))
            basket = self._decide(key, versions)
            changes += [(key, line, basket.added[line], basket.removed[line]) for line in basket.added | basket.removed]
            if len(changes) >= _BATCH_CHANGES:
                yield pa.record_batch(list(zip(*changes, strict=True)), _CHANGES)
                changes = []
        if changes:
            yield pa.record_batch(list(zip(*changes, strict=True)), _CHANGES)

    def _decide(self, key: str, versions: dict[int, Version]) -> Basket:
        stored = versions.pop(_STORED, Version(_STORED))
        basket = Basket(stored, [v for file, v in versions.items() if file not in self._arriving], self._rules)
        for edition in versions.keys() & self._completed.keys():
            if self._completed[edition].record.file not in versions:
                basket.withdraw(self._completed[edition])
        arriving = [version for file, version in versions.items() if file in self._arriving]
        # A table without a ledger has taken the files up to the one whose version it holds.
        is_untouched = len(basket.history) == 1 and basket.is_inherited
        taken = max((v.file for v in arriving if is_untouched and v.lines == stored.lines), default=0)
        for version in arriving:
            arrival, before = self._arriving[version.file], basket.now
            if key.startswith(_KEYLESS):
                self._repeated_lines += basket.take_keyless(version)
                continue
            if version.file < taken:
                basket.pass_over(version)
                outcome = Outcome.UNCHANGED
            else:
                outcome = basket.take(version, arrival)
            self._outcomes[outcome] += 1
            self._examples.setdefault(outcome, (key, before.file, version.file))
            if outcome is Outcome.REPLACED and version.items.isdisjoint(before.items):
                self._renumbered[version.file] += 1
        return basket

    def _example(self, outcome: Outcome) -> str:
        key, *files = self._examples[outcome]
        earlier, later = (self._title(file) for file in files)
        values = ", ".join(shown(part.removesuffix(" 00:00:00")) for part in key.split(_BETWEEN_KEY_PARTS))
        names = quoted_names([column.name for column in self.columns.key])
        return f"such as {names} {values}, which differs between {earlier} and {later}"

    def _title(self, file: int) -> str:
        if file == _STORED:
            return f'table "{self.target.name}"'
        arrival = self._arriving[file]
        return f'"{arrival.path}"' + (f', sheet "{arrival.record.sheet}"' if arrival.record.sheet else "")

    def _require_agreement(self) -> None:
        changed, moved = self._outcomes[Outcome.CHANGED], self._outcomes[Outcome.MOVED]
        if changed or moved:
            example = self._example(Outcome.MOVED if moved else Outcome.CHANGED)
            raise InputError(
                f"{counted(changed + moved, 'basket')} came before with other lines, {example}. Nothing was loaded. "
                + (self._remedies_for_moved() if moved else self._remedies_for_changed())
            )
        for file, count in self._renumbered.items():
            record = self._files[file]
            is_reused = record.first_edition != file and not self._arriving[file].is_complete_edition
            if is_reused and count > max(_FEW_BASKETS, record.baskets / 2) and not self.settings.replace_baskets:
                raise InputError(
                    f"{self._title(file)} has changed, and {count:,} of its baskets have none of their earlier items. "
                    "Nothing was loaded. Pass --basket none if they are new baskets whose numbers restart, or "
                    "--replace-baskets if they are corrections."
                )
        if overruled := self._outcomes[Outcome.OVERRULED]:
            log.warning(
                "The table had %s with other lines before it had a ledger, %s. It keeps its own. To take a file's, "
                "copy those lines to a new file and load that with --replace-baskets.",
                counted(overruled, "basket"),
                self._example(Outcome.OVERRULED),
            )

    def _remedies_for_changed(self) -> str:
        if self._files[self._examples[Outcome.CHANGED][2]].basket_numbers:
            return (
                "The file has no basket ids, and starts like an earlier one. Pass --basket none if its baskets are new."
            )
        if self.settings.split_baskets:
            return (
                "The later lines repeat the earlier ones' items, so they may not be a further part. Load that file "
                "alone: with --replace-baskets if it is a correction, or with --split-baskets if it is a part."
            )
        return (
            "Pass --replace-baskets if the later lines are a correction, or --split-baskets if the files each have "
            "a part of the basket."
        )

    def _remedies_for_moved(self) -> str:
        def flags(*columns: str) -> str:
            return " ".join(f'--basket "{name}"' for name in dict.fromkeys(columns))

        key = [column.name for column in self.columns.key]
        marks = [column.name for column in (*self.columns.store, *self.columns.time)]
        return (
            f"Its store or day differs too. If numbers restart, pass the whole key, such as {flags(*marks, *key)}. "
            f"If it is one basket, corrected, load its lines alone with {flags(*key)} --replace-baskets."
        )
