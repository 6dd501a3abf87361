"""The tables that foreign keys and names propose for a join. No row is read here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from basket.db.database import Column, Database, ForeignKey, Table
from basket.db.templates import render
from basket.errors import InputError
from basket.lines import table_words as known
from basket.lines.conventions import has_word, plain_name
from basket.lines.roles import conventional_columns
from basket.lines.table_names import Agreement, KeyName, Naming, key_name, terms
from basket.lines.tables import Keys, PassedOver, Source, open_found

FOREIGN_KEY = "foreign key"
_NAME_WORDS = set().union(*known.NAME_WORDS)


class Pairing(NamedTuple):
    keys: Keys
    agreement: Agreement


@dataclass(frozen=True)
class Step:
    """From some columns of one table, to a table of some kind."""

    kind: str
    start: Source  # the lines, or a table that is joined to them
    links: list[Column]  # of `start`, the likeliest first
    stated: Sequence[Column] = ()  # those that --basket or --item names


@dataclass(frozen=True)
class Candidate:
    named: str | None
    table: Source
    pairings: list[Pairing]
    evidence: str | None = None  # a flag or a foreign key; None where only names speak for the table
    is_staging: bool = False
    distance: tuple[int, ...] = ()  # the least is the likeliest

    @property
    def is_given(self) -> bool:
        return self.evidence not in (None, FOREIGN_KEY)

    @property
    def agreement(self) -> Agreement:
        return min(pairing.agreement for pairing in self.pairings)


class Neighbours:
    def __init__(self, database: Database, naming: Naming) -> None:
        self._database, self._naming = database, naming
        self._schemas: dict[tuple[str, ...], dict[str, Table]] = {}
        self._keys: dict[Table, list[ForeignKey]] = {}
        self._columns: dict[Table, list[str]] = {}
        self._opened: dict[Table, Source | None] = {}
        self.passed_over: dict[str, PassedOver] = {}

    def candidates(self, step: Step) -> list[Candidate]:
        """The likeliest first."""
        if step.start.table is None or not step.links:
            return []
        found = list(self.by_foreign_key(step))
        if not found:
            found = list(self._by_name(step))
            if all(candidate.agreement == Agreement.NONE for candidate in found):
                found += self._by_namesake(step)
        return sorted(found, key=lambda candidate: (candidate.is_staging, candidate.distance))

    def by_foreign_key(self, step: Step) -> Iterator[Candidate]:
        for key in self._foreign_keys(step.start.table):
            own = list(filter(None, map(step.start.find, key.columns)))
            link = next((column for column in step.links if column in own), None)
            if link is None or len(own) < len(key.columns):
                continue
            if step.kind != "orders" and len(own) > 1:
                # As to special offers by offer and product, whose own foreign key leads on to the products.
                onward = self._foreign_keys(self._database.origin.find_table(key.table))
                leading = [other for other in onward if other.columns == (key.referred[own.index(link)],)]
                if not leading:
                    continue
                key, own = leading[0], [link]
            found = self._database.origin.find_table(key.table)
            if found is None or found == step.start.table:
                continue
            named = self._name_of(found, key.table)
            if table := self._open(named, found, step.kind):
                keys = tuple(zip(own, (table.column(name, "--join") for name in key.referred), strict=True))
                distance = (link not in step.stated,)
                yield Candidate(named, table, [Pairing(keys, Agreement.FULL)], FOREIGN_KEY, distance=distance)

    def pairings(self, step: Step, table: Source, name: str) -> list[Pairing]:
        """The ways in which names suggest that the table, if it were called `name`, could be joined."""
        pairings = [
            Pairing(((link, key),), agreement)
            for link in step.links
            for key in table.columns
            if key.family not in ("time", "boolean") or link.family == key.family
            if (agreement := self._naming.agreement(link.name, name, key.name, step.kind)) is not None
        ]
        if step.kind != "orders" or len(step.stated) < 2:
            return pairings
        parts = (pairing.keys[0] for pairing in pairings if pairing.agreement == Agreement.FULL)
        whole: dict[Column, Column] = {}
        for link, key in sorted(parts, key=lambda pair: plain_name(pair[0].name) != plain_name(pair[1].name)):
            whole.setdefault(link, key)
        keys = tuple((link, whole[link]) for link in step.stated if link in whole)
        return [Pairing(keys, Agreement.FULL)] if keys else []

    def _by_name(self, step: Step) -> Iterator[Candidate]:
        """Tables named after a link, as pizzas after pizza_id; or else with a usual name, as dim_item."""
        naming, kind = self._naming, step.kind
        for name, found in self._beside(step).items():
            held = naming.thing_in(found.name)
            namers = [link for link in step.links if naming.same(key_name(link.name).thing, held, kind)]
            if not namers and not (kind in ("products", "orders") and naming.is_a(held, known.NOUNS[kind])):
                continue
            table = self._open(name, found, kind)
            if table is None or not self._adds_a_column(step, table):
                continue
            pairings = self.pairings(step, table, found.name)
            if objection := self._objection(step, table, pairings, is_named_after_link=bool(namers)):
                self.pass_over(name, kind, objection)
                continue
            distance = (not namers, not set(namers) & set(step.stated), -naming.closeness(found.name))
            yield Candidate(name, table, pairings, None, naming.is_staging(found.name), distance)

    def _by_namesake(self, step: Step) -> Iterator[Candidate]:
        """Tables of any name, such as wines, that have the link's own name for a key and give what the lines lack."""
        wanted = {"products": "label", "orders": "customer"}.get(step.kind)
        if wanted is None or conventional_columns(step.start, wanted):
            return
        naming, beside = self._naming, self._beside(step)
        links = {key_name(link.name) for link in step.links if key_name(link.name).thing}
        tables = {name: table for name, table in beside.items() if table not in self._opened}
        self._describe(tables.values(), step.kind)
        for name, found in tables.items():
            columns = self._columns.get(found, [])
            if links.isdisjoint(map(key_name, columns)) or not self._holds(step.kind, columns, links):
                continue
            if table := self._open(name, found, step.kind):
                pairings = [
                    pairing
                    for pairing in self.pairings(step, table, found.name)
                    if all(key_name(link.name) == key_name(key.name) for link, key in pairing.keys)
                ]
                if pairings and not self._is_lines(table, step.kind) and self._adds_a_column(step, table):
                    distance = (2, 0, -naming.closeness(found.name))
                    yield Candidate(name, table, pairings, None, naming.is_staging(found.name), distance)

    def _holds(self, kind: str, columns: list[str], links: set[KeyName]) -> bool:
        """Whether these are the columns of products, or of orders, and a link is their own key."""
        is_first = key_name(columns[0]) in links
        if kind == "orders":
            return is_first and any(self._naming.refers_to(column, "customers") for column in columns)
        words = {word for column in columns for word in terms(column)}
        has_category, has_name = (not words.isdisjoint(marks) for marks in (known.CATEGORY_WORDS, _NAME_WORDS))
        return (has_name or has_category) if is_first else has_name and (has_category or "price" in words)

    def _objection(self, step: Step, table: Source, pairings: list[Pairing], is_named_after_link: bool) -> str | None:
        names = [column.name for column in table.columns]
        marks = known.HOMONYMS.get(self._naming.thing_in(table.name)[-1], set())
        mark = next((name for name in names if has_word(name, marks)), None)
        if mark and not any(has_word(name, {"price", "total", "amount"}) for name in names):
            return f'its column "{mark}" is not a shop\'s'
        if self._is_lines(table, step.kind):
            return "it holds order lines"
        if step.kind == "categories" and name_column(table) is None:
            return "no column names a category"
        if not pairings:
            return "no column is named like a key"
        keys = [key for pairing in pairings if pairing.agreement == Agreement.FULL for _, key in pairing.keys]
        own_ids = {((), "id"), (self._naming.thing_in(table.name), "id")}
        has_own_id = any(key_name(column.name) in own_ids for column in table.columns if column not in keys)
        if not is_named_after_link and has_own_id and keys and all(key_name(key.name).form == "id" for key in keys):
            # Such as transactions(id, order_id, status), whose status is a payment's.
            return f'its "{keys[0].name}" refers to another table'
        return None

    def _is_lines(self, table: Source, kind: str) -> bool:
        def links(other: str) -> list[Column]:
            named = (column for column in table.columns if self._naming.refers_to(column.name, other))
            return [column for column in named if other == "products" or key_name(column.name).form]

        return kind in ("products", "orders") and bool(links("orders") and links("products"))

    def _adds_a_column(self, step: Step, table: Source) -> bool:
        own = {plain_name(column.name) for column in step.start.columns}
        return step.kind == "categories" or any(plain_name(column.name) not in own for column in table.columns)

    def _beside(self, step: Step) -> dict[str, Table]:
        start = step.start.table
        assert start is not None
        if (schema := start.parts[:-1]) not in self._schemas:
            self._schemas[schema] = self._database.origin.tables_beside(start)
        return {
            name: table
            for name, table in self._schemas[schema].items()
            if table.name.casefold() != start.name.casefold() and not self._naming.is_aside(table.name, step.kind)
        }

    def _describe(self, tables: Iterable[Table], kind: str) -> None:
        home, unknown = self._database.origin, [table for table in tables if table not in self._columns]
        if home.most_described is not None and len(unknown) > home.most_described:
            self.pass_over(f"{len(unknown):,} other tables", kind, "they are too many to look into")
        elif unknown:
            self._columns |= home.column_names(unknown)

    def _foreign_keys(self, table: Table | None) -> list[ForeignKey]:
        if table is not None and table not in self._keys:
            self._keys[table] = self._database.origin.foreign_keys(table)
        return [] if table is None else self._keys[table]

    def _name_of(self, table: Table, qualified: str) -> str:
        """The name is stored, and the database in it changes when a file is renamed."""
        shorter = (table.name, ".".join(table.parts[-2:]))
        return next((name for name in shorter if self._database.origin.find_table(name) == table), qualified)

    def _open(self, name: str, table: Table, kind: str) -> Source | None:
        """A table that nobody asked for must not stop the run, if it is a broken view or not the user's to read."""
        if table not in self._opened:
            home, self._opened[table] = self._database.origin, None
            may_read = render("lines/may_read", relation="".join(table.relation))
            try:
                if not isinstance(home, Database) or home.value(may_read):
                    self._opened[table] = open_found(self._database, table, name, "--join")
            except InputError:
                pass
        if self._opened[table] is None:
            self.pass_over(name, kind, "it cannot be read")
        return self._opened[table]

    def pass_over(self, table: str, kind: str, reason: str) -> None:
        self.passed_over.setdefault(table, PassedOver(table, kind, reason))


def name_column(categories: Source) -> Column | None:
    """The column with a category's own name: category_name, name or aisle, before a description."""
    held = terms(categories.name)

    def rank(column: Column) -> int | None:
        words = terms(column.name)
        thing, form = key_name(column.name)
        is_own = all(word in held or word not in known.NOUNS["categories"] | {"parent"} for word in words)
        if column.family != "text" or not is_own or not known.OTHER_WORDS.isdisjoint(words):
            return None
        ranks = [
            has_word(column.name, known.NAME_WORDS[0]),
            form is None and bool(thing) and thing[-1] in held,
            has_word(column.name, known.NAME_WORDS[1]),
        ]
        return ranks.index(True) if any(ranks) else None

    ranked = {column: place for column in categories.columns if (place := rank(column)) is not None}
    return min(ranked, key=ranked.__getitem__, default=None)


def as_categories(table: Source, keys: Keys, taken: Iterable[str]) -> Source:
    """With only its keys and its levels. A bare `name` is called after the link: category, for category_id."""
    own, link = name_column(table), keys[0][0]
    kept = {key: key for _, key in keys}
    kept |= {column: column for column in table.columns if has_word(column.name, known.NOUNS["categories"])}
    names = [(column, column) for column in kept if column in dict(keys).values() or not _describes(column, own)]
    if own is not None and own not in kept:
        stem = "_".join(key_name(link.name).thing) or "category"
        is_taken = stem in {name.casefold() for name in (*taken, *(column.name for column in kept))}
        names.append((own, replace(own, name=f"{stem}_name" if is_taken else stem)))
    relation = render("lines/joins:renamed", table=table.relation, names=names)
    return replace(table, relation=relation, columns=tuple(shown for _, shown in names))


def _describes(column: Column, name: Column | None) -> bool:
    """Such as category_description or category_image, beside the category's name."""
    return column != name and has_word(column.name, known.NAME_WORDS[1] | known.OTHER_WORDS)
