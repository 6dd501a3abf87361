"""Finds the tables of products and of orders that belong to the lines, and joins them."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

from basket.db.database import Column, Database, ForeignKey
from basket.db.templates import render
from basket.errors import InputError
from basket.lines import table_words
from basket.lines.conventions import CONVENTIONAL, plain_name, words_of
from basket.lines.roles import conventional_columns
from basket.lines.settings import LineSettings
from basket.lines.tables import Join, Source, at_home, mentions, open_table, quoted_names, snapshot

log = logging.getLogger("basket")

KEY_ROLES = {"products": "item", "orders": "basket"}
LEAST_COVERED = 0.8  # of the lines, for a table that is found by its name

Keys = tuple[tuple[Column, Column], ...]  # a column of the lines, and the table's that it equals


@dataclass(frozen=True)
class _Candidate:
    kind: str
    named: str | None
    table: Source
    possible_keys: list[Keys]
    found_by: Literal["flag", "foreign key", "name"]


class _Fit(NamedTuple):
    keys: Keys
    lines: int
    matched: int
    repeated: object


class RelatedTables:
    """The tables that the flags name, or that a foreign key or a usual name points to."""

    def __init__(self, database: Database, source: Source, settings: LineSettings) -> None:
        self._database, self._source, self._settings = database, source, settings

    def are_named_in(self, where: str) -> bool:
        """Whether a condition needs one of their columns."""
        return any(
            mentions(where, f"{found.kind}.{column.name}" if self._source.find(column.name) else column.name)
            for found in self._candidates
            for column in found.table.columns
        )

    def joined_to(self, source: Source) -> Source:
        """The lines, with the columns of the tables that fit them beside their own."""
        database, candidates = self._database, self._candidates
        if any(found.table.home is not source.home for found in candidates):
            source = snapshot(database, source, source.columns)
            candidates = [replace(c, table=snapshot(database, c.table, c.table.columns)) for c in candidates]
        joins: list[Join] = []
        columns = list(source.columns)
        for kind in KEY_ROLES:
            fits = ((found, _best_fit(database, source, found)) for found in candidates if found.kind == kind)
            usable = [(found, fit) for found, fit in fits if _is_usable(found, fit)]
            if len(usable) > 1:
                names = quoted_names([found.table.name for found, _ in usable])
                log.warning("%s could each hold the %s, so none is used. Pass one with --%s.", names, kind, kind)
            elif usable:
                joins.append(_join(database, *usable[0], taken=columns))
                columns += joins[-1].columns
        if not joins:
            return source
        relation = render("lines/joins:joined", lines=source.relation, joins=joins)
        return replace(source, relation=relation, columns=tuple(columns), joins=tuple(joins), unjoined=source.relation)

    @cached_property
    def _candidates(self) -> list[_Candidate]:
        candidates: list[_Candidate] = []
        for kind in KEY_ROLES:
            given = getattr(self._settings, kind)
            if given is None and isinstance(self._settings.table, str) and self._links(kind):
                candidates += list(self._by_foreign_key(kind)) or self._by_name(kind)
            elif given is not None and not (isinstance(given, str) and given.lower() == "none"):
                candidates.append(self._by_flag(kind, given))
        return candidates

    def _by_flag(self, kind: str, given: object) -> _Candidate:
        table, links = open_table(self._database, given, f"--{kind}"), self._links(kind)
        if not links:
            role = KEY_ROLES[kind]
            raise InputError(f"--{kind} is joined on the {role}, and no column has a usual name for it. Pass --{role}.")
        declared = (other.possible_keys for other in self._by_foreign_key(kind) if other.table.table == table.table)
        keys = next(declared, None) or self._keys_by_name(kind, table) or [((c, table.columns[0]),) for c in links]
        return _Candidate(kind, given if isinstance(given, str) else None, table, keys, "flag")

    def _by_foreign_key(self, kind: str) -> Iterator[_Candidate]:
        links = self._links(kind)
        for key in self._foreign_keys:
            own = list(filter(None, map(self._source.find, key.columns)))
            if not any(column in links for column in own) or (kind == "products" and len(own) > 1):
                continue
            table = self._readable(key.table, kind)
            if table is not None and table.table != self._source.table:
                other = [table.column(name, f"--{kind}") for name in key.referred]
                # The name is stored, and the database in it changes when a file is renamed.
                named = key.table.partition(".")[2] if key.table.count(".") == 2 else key.table
                is_plain = self._database.origin.find_table(table.name) == table.table
                yield _Candidate(
                    kind, table.name if is_plain else named, table, [tuple(zip(own, other, strict=True))], "foreign key"
                )

    def _by_name(self, kind: str) -> Iterator[_Candidate]:
        """Such as products or dim_product, or shop_products beside shop_sales."""
        spare = table_words.TABLE_FILLERS | set(words_of(self._source.name))
        own_names = {plain_name(column.name) for column in self._source.columns}
        for name in self._neighbours:
            words = words_of(name.rpartition(".")[2])
            if any(word in table_words.TABLE_WORDS[kind] and set(words) - {word} <= spare for word in words):
                if (table := self._readable(name, kind)) is None:
                    continue
                adds_a_column = any(plain_name(column.name) not in own_names for column in table.columns)
                if adds_a_column and (keys := self._keys_by_name(kind, table)):
                    yield _Candidate(kind, name, table, keys, "name")

    def _readable(self, name: str, kind: str) -> Source | None:
        """A table that nobody asked for must not stop the run, if it is a broken view or not the user's to read."""
        home = self._database.origin
        found = home.find_table(name)
        if found is None or (
            isinstance(home, Database) and not home.value(render("lines/may_read", relation="".join(found.relation)))
        ):
            return None
        try:
            return open_table(self._database, name, f"--{kind}")
        except InputError:
            return None

    def _links(self, kind: str) -> list[Column]:
        """The columns of the lines that could be the key."""
        role, source = KEY_ROLES[kind], self._source
        given = self._settings.basket if kind == "orders" else [self._settings.item or ""]
        usual = [column for column in source.columns if plain_name(column.name) in CONVENTIONAL[role][0]]
        return list(
            dict.fromkeys([*filter(None, map(source.find, given)), *conventional_columns(source, role), *usual])
        )

    def _keys_by_name(self, kind: str, table: Source) -> list[Keys]:
        namesakes = {plain_name(column.name): column for column in table.columns}
        links = self._links(kind)
        alike = tuple((link, namesakes[plain_name(link.name)]) for link in links if plain_name(link.name) in namesakes)
        if kind == "orders" and len(self._settings.basket) > 1:
            stated = list(map(self._source.find, self._settings.basket))
            whole = tuple(pair for pair in alike if pair[0] in stated)
            return [whole] if whole else []
        names = CONVENTIONAL[KEY_ROLES[kind]][0] | table_words.KEYS
        usual = product(links, [column for column in table.columns if plain_name(column.name) in names])
        # With --item category, the products are still joined on their own key.
        pairs = [*alike, *(pair for pair in usual if all(pair[0] != link for link, _ in alike))]
        return [(pair,) for pair in pairs]

    @cached_property
    def _neighbours(self) -> list[str]:
        """The tables in the schema of the lines."""
        names = self._database.origin.table_names()
        schema = self._settings.table.rpartition(".")[0].rpartition(".")[2].casefold()
        beside = [name for name in names if name.rpartition(".")[0].casefold() == schema]
        return beside or [name for name in names if "." not in name]

    @cached_property
    def _foreign_keys(self) -> list[ForeignKey]:
        return [] if self._source.table is None else self._database.origin.foreign_keys(self._source.table)


def report_joins(source: Source) -> None:
    for join in source.joins:
        keys = " and ".join(f'"{own.name}"' for own, _ in join.keys)
        name = "the DataFrame" if join.named is None else f'"{join.named}"'
        log.info("Tables: --%s %s, joined on %s", join.kind, name, keys)
        if join.unmatched:
            unmatched, lines = f"{join.unmatched:,}", f"{join.lines:,}"
            log.warning("%s of %s lines have no row in %s. They are kept.", unmatched, lines, name)


def _best_fit(database: Database, source: Source, found: _Candidate) -> _Fit:
    fits = []
    for keys in found.possible_keys:
        query = render(
            "lines/joins:fit", lines=source.relation, table=found.table.relation, keys=_at_home(database, source, keys)
        )
        with source.home.stream(query) as batches:
            lines, matched, repeated = batches.read_all().to_pylist()[0].values()
        fits.append(fit := _Fit(keys, int(lines), int(matched), repeated))
        if fit.matched >= LEAST_COVERED * fit.lines and fit.repeated is None:
            return fit
    return max(fits, key=lambda fit: (fit.matched > 0, fit.repeated is None, fit.matched))


def _is_usable(found: _Candidate, fit: _Fit) -> bool:
    """A table that the user named must be."""
    title, kind = found.table.title, found.kind
    own, other = (quoted_names([column.name for column in side]) for side in zip(*fit.keys, strict=True))
    repeats = f'{title} has several rows whose "{fit.keys[-1][1].name}" is "{fit.repeated}"'
    if found.found_by == "flag":
        if fit.lines and not fit.matched:
            raise InputError(
                f"{title} has no row whose {other} is the {own} of a line. Give the key the same name in both tables, "
                f"or pass --{kind} none."
            )
        if fit.repeated is not None:
            raise InputError(
                f"{repeats}, so lines would be counted twice. Pass --{kind} a table with one row for each."
            )
        return True
    covers = fit.matched >= LEAST_COVERED * fit.lines or found.found_by == "foreign key"
    if fit.repeated is None and fit.matched and not covers:
        lacking = f"{fit.lines - fit.matched:,} of {fit.lines:,}"
        log.warning("%s has no row for %s lines. To use it all the same, pass --%s.", title, lacking, kind)
    # A table with the lines' item and basket is other order lines, whatever it is called.
    is_lines = all(conventional_columns(found.table, role) for role in KEY_ROLES.values())
    if fit.repeated is not None and fit.matched and covers and not is_lines:
        log.warning("%s, so it is not used for --%s.", repeats, kind)
    return covers and fit.repeated is None


def _at_home(database: Database, source: Source, keys: Keys) -> Keys:
    return tuple((at_home(database, source, own), at_home(database, source, other)) for own, other in keys)


def _join(database: Database, found: _Candidate, fit: _Fit, taken: list[Column]) -> Join:
    """A column whose name is taken is called products.NAME or orders.NAME."""
    names = {column.name.casefold() for column in taken}
    namesakes = {other for own, other in fit.keys if own.name.casefold() == other.name.casefold()}
    columns = {
        replace(column, name=f"{found.kind}.{column.name}") if column.name.casefold() in names else column: column
        for column in found.table.columns
        if column not in namesakes
    }
    condition = render("lines/joins:condition", keys=_at_home(database, found.table, fit.keys), kind=found.kind)
    return Join(found.kind, found.named, found.table, fit.keys, condition, columns, fit.lines, fit.lines - fit.matched)
