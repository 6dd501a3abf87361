"""Discounts, and refunds that stand on the line that they undo: which columns hold them, and in what unit."""

from __future__ import annotations

import logging
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from basket.db.database import Column, Database
from basket.db.quoting import Sql
from basket.db.templates import Query, render
from basket.errors import InputError
from basket.lines import names
from basket.lines.exports import export_columns_named, export_of, is_exports_own
from basket.lines.names import terms_of
from basket.lines.outcomes import is_mark
from basket.lines.roles import Roles, given_column, is_turned_off, sale_columns, shell_word
from basket.lines.settings import LineSettings
from basket.lines.tables import Source
from basket.settings import flag

log = logging.getLogger("basket")

KINDS = {
    "discount": {
        "share": "a share of the line's value",
        "percent": "per cent of the line's value",
        "price": "the price of a unit after it, where there is one",
        "unit": "money off each unit",
        "line": "money off the line",
        "order": "money off the whole order",
    },
    "refund": {"units": "units taken back", "line": "money back for the line", "order": "money back for the order"},
}
NO_SUM = "holds no sum"
COMPARED_LINES = 100_000
ENOUGH_ORDERS = 5  # of several lines, to tell a value of the order from one of the line
LARGEST_USUAL_SHARE = 0.3
LEAST_USUAL_DISCOUNT = 0.03  # of a line's value


@dataclass(frozen=True)
class Deduction:
    role: str  # discount or refund
    column: Column
    name: str  # in its own table
    kind: str | None  # of `KINDS`; None until the data has told
    is_given: bool = False
    in_percent: bool = False  # whether its values end in that sign
    alias: str = ""  # among the lines

    @property
    def flag_value(self) -> str:
        return f"{self.column.name}:{self.kind}"

    @property
    def meaning(self) -> str:
        return KINDS[self.role][str(self.kind)]

    @property
    def is_cancellation(self) -> bool:
        return "cancelled" in terms_of(self.name)


@dataclass(frozen=True)
class Deductions:
    applied: tuple[Deduction, ...] = ()
    idle: Mapping[Column, str] = field(default_factory=dict)  # the others, each with the reason
    roles: Mapping[str, str] = field(default_factory=dict)  # those that have a column, applied or idle
    discounted: int | None = None  # lines on which the discount is filled, if only with 0

    @property
    def is_included(self) -> bool:
        """Whether the money is after a discount that has a column of its own."""
        return any(reason != NO_SUM for reason in self.idle.values())


def deduction_columns(source: Source, settings: LineSettings, role: str) -> list[Deduction]:
    """Those that are given, or else those of an export, or else those that their names propose."""
    own_names = sale_columns(source)
    given = [text for text in getattr(settings, role) if role == "discount" or not is_mark(source, text)]
    if is_turned_off(source, given) or source.layout == "lists":
        return []
    if given:
        found = [_given(source, role, text) for text in given]
        return [Deduction(role, column, own_names.get(column, column.name), kind, True) for column, kind in found]
    if export := export_of(source):
        kinds = export.discounts if role == "discount" else export.refunds
        return [
            Deduction(role, c, c.name, kind)
            for name, kind in kinds.items()
            for c in export_columns_named(source, [name])
        ]
    patterns = (
        [names.DISCOUNT, names.ALSO_DISCOUNT, names.SAVINGS]
        if role == "discount"
        else [names.UNITS_BACK, names.MONEY_BACK]
    )
    return [
        Deduction(role, column, name, None)
        for column, name in own_names.items()
        if column.family in ("integer", "decimal", "float", "text") and any(pattern.fits(name) for pattern in patterns)
    ]


def _given(source: Source, role: str, text: str) -> tuple[Column, str | None]:
    name, _, kind = text.rpartition(":")
    if not name or source.find(text):
        name, kind = text, ""
    elif kind not in KINDS[role]:
        raise InputError(f'{flag(role)} "{text}" has an unknown kind. Write one of {", ".join(KINDS[role])}.')
    column = given_column(source, role, name, required=True)
    assert column is not None
    return column, kind or None


def usable(source: Source, roles: Roles, proposed: Sequence[Deduction], taken: Collection[Column]) -> list[Deduction]:
    """Those that have something to be taken from, each with its name among the lines."""
    money = roles.amount or roles.price
    kept: list[Deduction] = []
    for found in proposed:
        if found.role == "refund" and found.kind is None and names.UNITS_BACK.fits(found.name):
            found = replace(found, kind="units")
        whole = roles.quantity if found.kind == "units" else money
        # A column that the user chose in place of an export's own is taken as it is.
        if whole and (found.is_given or (found.column not in taken and is_exports_own(source, whole))):
            kept.append(replace(found, alias=f"deduction_{len(kept) + 1}"))
    return kept


def checked_text(database: Database, source: Source, found: Deduction) -> Deduction:
    """In text, 25% says its kind. Codes such as SAVE10 are no sums, but $5.00 is one that cannot be read."""
    if found.column.read_as != "text":
        return found
    seen = database.row(render("lines/deductions:in_text", relation=source.relation, column=found.column))
    if seen["unreadable"] is not None:
        raise InputError(
            f'Column "{found.column.name}" holds "{seen["unreadable"]}", which is not a number like 1234.5. Convert '
            f"the column in --query, or pass {flag(found.role)} none."
        )
    return replace(found, in_percent=seen["percent"] > 0)


def _is_named_for_order(found: Deduction) -> bool:
    terms = terms_of(found.name)
    return bool(terms & names.OF_ORDER) and not terms & names.OF_LINE


class _Sizes(NamedTuple):
    lines: int
    different: int
    largest: float
    mean_share: float
    above_line: int
    like_percent: int
    round_of_line: int
    round_of_unit: int


class DeductionReader:
    """`lines` has each deduction under its alias, and `unit_price` if the money is an amount beside a price."""

    def __init__(
        self, database: Database, source: Source, roles: Roles, lines: Query, key: list[Sql], has_unit_price: bool
    ) -> None:
        self._database, self._source, self._roles, self._lines = database, source, roles, lines
        self._key, self._has_unit_price = key, has_unit_price

    def read(self, proposed: Sequence[Deduction]) -> Deductions:
        idle: dict[Column, str] = {}
        applied = [found for found in proposed if found.kind]
        open_ = [found for found in proposed if not found.kind]
        orders = self._source.joined("orders")
        of_order = [
            found for found in open_ if (orders and found.column in orders.columns) or _is_named_for_order(found)
        ]
        for group in ([f for f in open_ if f not in of_order], of_order):
            discounts = [found for found in group if found.role == "discount"]
            if discounts and (reason := self._why_not_taken_off(discounts, are_of_order=group is of_order)):
                idle |= dict.fromkeys((found.column for found in discounts), reason)
            for found in group:
                if found.column not in idle:
                    if kind := self._kind(found, is_of_order=group is of_order):
                        applied.append(replace(found, kind=kind))
                    else:
                        idle[found.column] = NO_SUM
        applied = self._each_once(applied, idle)
        for found in applied:
            log.info('Taken off: %s "%s", as %s.', flag(found.role), found.flag_value, found.meaning)
        counted = [f.alias for f in proposed if f.role == "discount" and idle.get(f.column, NO_SUM) == NO_SUM]
        filled = render("lines/deductions:filled", lines=self._lines, columns=counted)
        roles = {found.role: found.column.name for found in reversed(proposed)}
        return Deductions(tuple(applied), idle, roles, self._database.value(filled) if counted else None)

    def _why_not_taken_off(self, discounts: Sequence[Deduction], *, are_of_order: bool) -> str | None:
        """The money may be what was paid after the discounts."""
        money = self._roles.amount or self._roles.price
        assert money is not None
        terms, included = terms_of(money.name), f'is already taken off "{money.name}"'
        if terms & names.NET and not are_of_order:
            return included
        aliases = [found.alias for found in discounts]
        with self._database.scope():
            first = self._database.materialize(
                render("lines/deductions:first_lines", lines=self._lines, limit=COMPARED_LINES)
            )
            cheaper, same, dearer = self._compared(first, aliases)
            if first.rows == COMPARED_LINES and cheaper + same + dearer < 100:
                cheaper, same, dearer = self._compared(self._lines, aliases)
        compared = cheaper + same + dearer
        # Prices that wander are as often above their median as below it.
        if (
            compared
            and 3 * cheaper >= 2 * compared
            and (cheaper == compared or cheaper - dearer > 2 * math.sqrt(compared))
        ):
            return included
        is_before = (
            (compared and 2 * same >= compared) or "gross" in terms or any(found.is_given for found in discounts)
        )
        if is_before or are_of_order or self._roles.price:
            return None
        if not self._database.row(render("lines/deductions:any_set", lines=self._lines, columns=aliases))["any_set"]:
            return NO_SUM
        log.warning(
            '"%s" is taken as what was paid, after %s. The data cannot show that. If it is not, pass %s.',
            money.name,
            " and ".join(f'"{found.column.name}"' for found in discounts),
            " ".join(f"--discount {shell_word(found.column.name)}" for found in discounts),
        )
        return included

    def _compared(self, lines: Query, aliases: list[str]) -> tuple[int, int, int]:
        values = {"roles": self._roles, "columns": aliases, "has_unit_price": self._has_unit_price}
        found = self._database.row(render("lines/deductions:against_others", lines=lines, **values))
        return found["cheaper"], found["same"], found["dearer"]

    def _kind(self, found: Deduction, *, is_of_order: bool) -> str | None:
        """None for a column of zeros, or of zeros and ones."""
        query = render("lines/deductions:sizes", lines=self._lines, roles=self._roles, column=found.alias)
        sizes, terms = _Sizes(**self._database.row(query)), terms_of(found.name)
        says_money = bool(terms & names.SUM_OF_MONEY)
        if not sizes.lines or (sizes.different == sizes.largest == 1 and not says_money and not found.is_given):
            return None
        if found.role == "discount":
            if found.in_percent:
                return "percent"
            if terms & names.SHARE:
                return "share" if sizes.largest <= 1 else "percent"
            if not says_money and (share := self._share_kind(found, sizes, is_of_order=is_of_order)):
                return share
        if is_of_order:
            return "order"
        if found.role == "discount" and (
            terms & names.OF_UNIT or (sizes.round_of_unit == sizes.lines > sizes.round_of_line and sizes.different > 2)
        ):
            return "unit"
        return "line" if terms & names.OF_LINE else self._line_or_order(found, sizes)

    def _share_kind(self, found: Deduction, sizes: _Sizes, *, is_of_order: bool) -> str | None:
        """Of a column that is only called a discount; None if it holds money."""
        is_round = sizes.lines in (sizes.round_of_line, sizes.round_of_unit)
        if sizes.largest <= 1:
            if is_round and sizes.different > 5:
                return None
            if sizes.largest <= LARGEST_USUAL_SHARE or sizes.mean_share < LEAST_USUAL_DISCOUNT:
                return "share"
            raise self._question(found, sizes, "share", "order" if is_of_order else "line")
        if sizes.largest > 100 or sizes.like_percent < sizes.lines or (is_round and not sizes.above_line):
            return None
        if sizes.above_line and not is_of_order and not self._is_repeated(found):
            return "percent"
        raise self._question(found, sizes, "percent", "order" if is_of_order or sizes.above_line else "line")

    def _in_orders(self, found: Deduction) -> dict[str, int]:
        return self._database.row(
            render("lines/deductions:in_orders", lines=self._lines, key=self._key, column=found.alias)
        )

    def _is_repeated(self, found: Deduction) -> bool:
        """Whether every order that has a value has the same on all of its lines, though they differ."""
        held = self._in_orders(found)
        return held["repeated"] == held["orders"] > 0

    def _line_or_order(self, found: Deduction, sizes: _Sizes) -> str:
        held = self._in_orders(found)
        if not held["repeated"] == held["orders"] > 0:
            return "line"
        if sizes.above_line or held["different"] >= ENOUGH_ORDERS:
            return "order"
        raise self._question(found, sizes, "line", "order")

    def _question(self, found: Deduction, sizes: _Sizes, *kinds: str) -> InputError:
        name, role = found.column.name, found.role
        answers = " ".join(f'For {KINDS[role][kind]}, pass {flag(role)} "{name}:{kind}".' for kind in kinds)
        return InputError(
            f'What does "{name}" hold? Its values, up to {sizes.largest:g}, do not tell. {answers} If it is already '
            f"taken off, pass {flag(role)} none."
        )

    def _each_once(self, applied: list[Deduction], idle: dict[Column, str]) -> list[Deduction]:
        """discount_percent and discount_amount are one discount, if they are set on the same lines."""
        guessed = [f for f in applied if f.role == "discount" and not f.is_given and not export_of(self._source)]
        if len(guessed) < 2:
            return applied
        counts = self._database.row(
            render("lines/deductions:any_set", lines=self._lines, columns=[f.alias for f in guessed])
        )
        shares = [found for found in guessed if found.kind in ("share", "percent")]
        sums = [found for found in guessed if found not in shares]
        if shares and sums and all(counts[found.alias] == counts["any_set"] for found in guessed):
            idle |= dict.fromkeys((found.column for found in shares), f'repeats "{sums[0].column.name}"')
            guessed = sums
        if any("total" in terms_of(found.name) and found.kind != "order" for found in guessed) and len(guessed) > 1:
            flags = " ".join(f'--discount "{found.flag_value}"' for found in guessed)
            raise InputError(
                f"Several columns hold discounts, and one may be the sum of others. Pass those that add up: {flags}"
            )
        return [found for found in applied if found.column not in idle]
