"""Decides on each value that is to enter a report, and remembers what it left out."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from basket.lines.customer_ids import CustomerIds
from basket.lines.personal import Evidence
from basket.lines.subjects import MANY_CUSTOMERS, Holders, Signs, is_impersonal, subject_of

NO_CUSTOMERS = "the run had no customer column, so it cannot tell whether they name people"
NOT_RECORDED = "the run is from an earlier release, which did not record whether they name people"
PERSONAL = f"they may name people, or be customers’ ids, or fewer than {MANY_CUSTOMERS} customers share them"

_EMAIL = re.compile(r"[^\s@]@[\w-]+\.[^\W\d]")
# Phone and card numbers, and generated keys. A date is none.
_LONG_CODE = re.compile(r"(?i)^(?!\d{4}-\d\d-\d\d\b).*(?:(?:\d[ ()-]{0,2}){9}|\d{7}|[0-9a-f-]{24})")
_YES_OR_NO = re.compile(r"(?i)true|false|yes|no|[tfyn]")
# A score, or a band such as 35-44, 250K+ or [1.5,3).
_SCALE = re.compile(r"(?i)\d|\d{1,3}k?(?:\+|-\d{1,3}k?)|(?:under|over) \d{1,3}k?|\[[-+\d.e]+,[-+\d.e]+[)\]]")


@dataclass(frozen=True)
class Gate:
    shows_all: bool = False  # --customer-ids
    asked: Collection[str] = ()  # --show-values
    left_out: dict[str, str] = field(default_factory=dict)  # why, by column
    columns: set[str] = field(default_factory=set)  # all that it was asked about
    _stand_ins: dict[tuple[str, str], str] = field(default_factory=dict)

    def is_open(self, column: str) -> bool:
        """Whether the user allowed all its values."""
        self.columns.add(column)
        return self.shows_all or column.casefold() in map(str.casefold, self.asked)

    def shown(self, column: str, values: Collection[str], evidence: Evidence) -> set[str]:
        """Those of a column's values that may enter the report."""
        if self.is_open(column) or all(map(_YES_OR_NO.fullmatch, values)):
            return set(values)
        if evidence.is_impersonal:
            ids = set(map(_folded, evidence.ids))
            return {value for value in values if not (_has_email(value) or (ids and _folded(value) in ids))}
        if subject_of(column) == "person":
            return set()
        if all(map(_SCALE.fullmatch, values)):
            return set(values)
        return {value for value in set(evidence.shared) & set(values) if not _reaches_someone(value)}

    def leave_out(self, column: str, why: str = PERSONAL) -> None:
        self.left_out.setdefault(column, why)

    def stand_in(self, column: str, value: str, why: str = PERSONAL) -> str:
        """What takes the place of a value that is left out: the same throughout the report."""
        self.leave_out(column, why)
        return self._stand_ins.setdefault((column, value), f"(hidden {len(self._stand_ins) + 1})")


def evidence_from_holders(
    column: str, holders: Mapping[str, int], customers: int, ids: CustomerIds, *, of_products: bool = False
) -> Evidence:
    """For a column of a segmentation. `holders` counts the customers who have each value."""
    spread, subject = Holders.of(customers, holders), subject_of(column)
    is_proposed = subject == "store" or (subject == "product" and of_products)
    if is_proposed and is_impersonal(subject, "attribute", Signs(is_owned=spread.are_owned)):
        return Evidence(True, ids=sorted(ids.spelled_in(holders)))
    common = {value for value, count in holders.items() if count >= MANY_CUSTOMERS}
    if not spread.share(len(common)):
        return Evidence()
    return Evidence(shared=sorted(common - ids.among(column, holders)))


def _reaches_someone(value: str) -> bool:
    return _has_email(value) or bool(_LONG_CODE.search(value))


def _has_email(value: str) -> bool:
    return "@" in value and bool(_EMAIL.search(value))


def _folded(value: str) -> str:
    return value.strip().casefold()
