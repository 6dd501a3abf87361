"""Records what a report must know about the columns that a run's items come from, while the lines are at hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.lines.customer_ids import CustomerIds
from basket.lines.lines import Lines
from basket.lines.named_items import naming_texts
from basket.lines.subjects import MANY_CUSTOMERS, Holders, Role, Signs, Subject, is_impersonal, subject_of
from basket.lines.tables import Source

SAMPLE_LINES = 100_000
MOST_VALUES = 1_000  # of a column, in a run's summary


@dataclass(frozen=True)
class Evidence:
    """Which values of a column name nobody."""

    is_impersonal: bool = False  # it describes products, stores or times, so all do but `ids`, which point to somebody
    ids: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)  # of any other column: many customers have them, and none is an id


@dataclass(frozen=True)
class _ItemColumn:
    name: str
    role: Role
    subject: Subject | None
    alias: Sql  # in the lines
    prefix: str = ""  # of each value there


def personal_attributes(database: Database, source: Source, lines: Lines) -> dict[str, Any]:
    """`Evidence` as plain data, by column and then by role."""
    times = [attribute.name for attribute in lines.attributes if attribute.column is None]
    found = {name: {"attribute": asdict(Evidence(is_impersonal=True))} for name in times}
    with database.scope():
        examiner = _Examiner(database, source, lines)
        item, *others = _item_columns(lines)
        of_item = examiner.evidence(item)
        found.setdefault(item.name, {})[item.role] = asdict(of_item)
        for column in others:
            evidence = examiner.evidence(column, items_are_products=of_item.is_impersonal)
            found.setdefault(column.name, {})[column.role] = asdict(evidence)
    return found


def proposed_subject(
    column: str, role: Role, *, basket: Sequence[str], customer: str | None, store: str | None
) -> Subject | None:
    """By the column's name, and by those of the columns that have the other roles."""
    subject = subject_of(column, role)
    if column == customer:
        return "person"
    # Where a basket is a product, a day or a store, its items may be whoever came.
    keys = set(map(subject_of, basket))
    if role == "item" and subject is None and ("product" in keys or keys.isdisjoint([None, "person"])):
        return "person"
    return "store" if column == store and subject == "place" else subject


def _item_columns(lines: Lines) -> Iterator[_ItemColumn]:
    roles = lines.roles
    customer, store = (column.name if column else None for column in (roles.customer, roles.store))

    def described(name: str, role: Role, alias: str, prefix: str = "") -> _ItemColumn:
        subject = proposed_subject(
            name, role, basket=[key.name for key in roles.basket], customer=customer, store=store
        )
        if subject is None and name == store and customer:  # the customers will tell whether it is one
            subject = "store"
        return _ItemColumn(name, role, subject, Sql(alias), prefix)

    yield described(roles.item.name, "level" if roles.product else "item", "item")
    if roles.label:
        yield described(roles.label.name, "label", "label")
    for position, attribute in enumerate(lines.attributes, 1):
        if attribute.column:
            yield described(attribute.name, "attribute", f"attribute_{position}", f"{attribute.name}=")


class _Examiner:
    """A sample of the baskets settles the usual item and label columns. Only others cost a pass over all lines."""

    def __init__(self, database: Database, source: Source, lines: Lines) -> None:
        self._database, self._source, self._lines = database, source, lines
        self._has_customers = lines.roles.customer is not None

    def evidence(self, column: _ItemColumn, *, items_are_products: bool = False) -> Evidence:
        found = self._of_column(column, items_are_products)
        if not found.is_impersonal or column.role == "attribute":
            return found
        ids = sorted({*found.ids, *self._naming_texts})
        return Evidence(True, ids) if len(ids) <= MOST_VALUES else Evidence()

    def _of_column(self, column: _ItemColumn, items_are_products: bool) -> Evidence:
        if column.subject == "person":
            return Evidence()
        values = {"sample": self._sample, "value": column.alias}
        signs = Signs(self._database.value(render("lines/personal:varies", key=self._lines.basket_key, **values)))
        if column.role in ("label", "attribute"):
            follows = self._database.value(render("lines/personal:follows_item", **values)) if items_are_products else 0
            signs = replace(signs, follows_item=follows)
        if not self._has_customers:
            return Evidence(is_impersonal(column.subject, column.role, signs))
        if not is_impersonal(column.subject, column.role, replace(signs, is_owned=True)):
            by_value = self._database.materialize(
                render("lines/personal:by_value", lines=self._lines.relation, value=column.alias)
            )
            spread = self._database.rows(render("lines/personal:spread", by_value=by_value, many=MANY_CUSTOMERS))
            holders = Holders(self._customers.rows, {row["customers"]: row["lines"] for row in spread})
            if not is_impersonal(column.subject, column.role, replace(signs, is_owned=holders.are_owned)):
                common = sum(row["value_count"] for row in spread if row["customers"] == MANY_CUSTOMERS)
                return Evidence(shared=self._shared(column, by_value) if holders.share(common) else [])
        ids = self._database.rows(render("lines/personal:ids", prefix=column.prefix, most=MOST_VALUES + 1, **values))
        if len(ids) > MOST_VALUES or 2 * sum(row["lines"] for row in ids) > self._sample.rows:
            return Evidence()
        return Evidence(True, ids=[row["value"].removeprefix(column.prefix) for row in ids])

    def _shared(self, column: _ItemColumn, by_value: WorkTable) -> list[str]:
        values = {"by_value": by_value, "customers": self._customers, "prefix": column.prefix}
        rows = self._database.rows(render("lines/personal:common", many=MANY_CUSTOMERS, most=MOST_VALUES, **values))
        sampled = self._database.rows(render("lines/personal:customers", lines=self._sample))
        ids = CustomerIds(row["customer"] for row in [*sampled, *rows] if row["customer"] is not None)
        common = {row["value"].removeprefix(column.prefix) for row in rows}
        return sorted(common - ids.among(column.name, common))

    @cached_property
    def _naming_texts(self) -> set[str]:
        return naming_texts(self._database, self._source, self._lines)

    @cached_property
    def _sample(self) -> WorkTable:
        lines = self._lines
        one_in = 1 + self._database.value(render("lines/personal:line_count", lines=lines.relation)) // SAMPLE_LINES
        columns = [column.alias for column in _item_columns(lines)] + [Sql("customer")] * self._has_customers
        values = {"lines": lines.relation, "key": lines.basket_key, "columns": columns, "one_in": one_in}
        return self._database.materialize(render("lines/personal:sample", **values))

    @cached_property
    def _customers(self) -> WorkTable:
        return self._database.materialize(render("lines/personal:customers", lines=self._lines.relation))
