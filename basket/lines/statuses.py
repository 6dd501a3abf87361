"""What the values of a status, an event type or a flag such as `is_test` say of a line."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum

from basket.lines import names
from basket.lines.words import word_set, words_of


class Outcome(StrEnum):
    """From the best to the worst. A line with several statuses has the worst of their outcomes."""

    SOLD = "sold"
    REFUND = "refund"  # the line undoes another, whatever the sign of its quantity
    RETURNED = "returned"  # the line itself was sold and taken back
    NOT_SOLD = "not sold"


class Kind(StrEnum):
    STATUS = "status"
    EVENT = "event type"
    FULFILMENT = "fulfilment status"  # what is not yet shipped is sold all the same
    FLAG = "flag"
    DATE = "date"  # such as cancelled_at: a flag that is set where it is filled


def _phrases(text: str) -> frozenset[str]:
    return frozenset(phrase.replace("-", " ") for phrase in text.split())


_FILLERS = word_set("wc order item line status by to the customer buyer seller user admin fully full shipping")
_BOUGHT = _phrases("purchase purchased sale sales sold buy bought payment transaction invoice regular normal order")
_SOLD = _BOUGHT | _phrases(
    "complete completed paid shipped delivered fulfilled processing processed confirmed approved invoiced closed done "
    "success successful succeeded settled captured authorized authorised dispatched despatched in-transit picked "
    "picked-up out-for-delivery packed ready collected accepted finished ok posted placed ordered valid unfulfilled "
    "unshipped awaiting-shipment awaiting-fulfillment awaiting-pickup in-process in-progress payment-received"
)
_CANCELLED = _phrases("cancelled canceled cancel cancellation void voided")
_BROWSING = _phrases(
    "view viewed page-view pageview product-view pv click cart add-cart addtocart added-cart remove-from-cart wishlist "
    "add-wishlist fav favorite favourite search impression begin-checkout checkout checkout-started"
)
_UNPAID = _phrases(
    "failed failure declined denied rejected expired abandoned draft checkout-draft auto-draft trash deleted test "
    "fraud pending pending-payment payment-pending awaiting-payment payment-failed unavailable quote"
)
_RETURNED = _phrases("returned refunded restocked chargeback charged-back reversed")
_REFUND = _phrases("refund return credit-note credit-memo reversal")
_MEANINGS = {
    Outcome.SOLD: _SOLD,
    Outcome.REFUND: _REFUND,
    Outcome.RETURNED: _RETURNED,
    Outcome.NOT_SOLD: _CANCELLED | _BROWSING | _UNPAID,
}
_YES, _NO = word_set("true t yes y 1 x"), word_set("false f no n 0 none")
_FLAGS = (
    (names.UNSOLD_FLAG, Outcome.NOT_SOLD, Outcome.SOLD),
    (names.UNDONE_FLAG, Outcome.RETURNED, Outcome.SOLD),
    (names.REFUND_FLAG, Outcome.REFUND, Outcome.SOLD),
    (names.SOLD_FLAG, Outcome.SOLD, Outcome.NOT_SOLD),
)
# Words for an undone sale, in several languages. They tell a status under any name, but decide nothing.
_UNDOING = re.compile(r"\b(cancel|void|refund|return|an+ul|storn|rembours|reembols|retour|devol|devuel|erstatt)")


def kind_of(name: str, values: Iterable[str]) -> Kind | None:
    """What a column is, by its name and its values that are not blank; None if it does not tell what was sold."""
    values, terms = list(values), names.terms_of(name)
    if is_dated_flag(name):
        return Kind.DATE
    if flag_outcomes(name):
        return Kind.FLAG if "status" in terms or any(outcome_of(name, Kind.FLAG, v) for v in values) else None
    if names.FULFILMENT.fits(name):
        return Kind.FULFILMENT
    if names.STATUS.fits(name):
        return Kind.STATUS
    if names.EVENT.fits(name):
        return Kind.EVENT
    phrases = set(map(_phrase, values))
    if names.MAYBE_STATUS.fits(name) and any(_meaning(value) for value in values if len(value) > 2):  # OK is Oklahoma
        return Kind.FULFILMENT if "fulfilment" in terms else Kind.STATUS
    is_undone = any(_UNDOING.search(phrase) for phrase in phrases)
    if names.MAYBE_EVENT.fits(name) and (is_undone or phrases & _BROWSING or (phrases & _UNPAID and phrases & _BOUGHT)):
        return Kind.EVENT
    if terms & names.OTHER_SUBJECTS:
        return None
    return Kind.STATUS if is_undone else Kind.EVENT if phrases & _BROWSING and phrases & _BOUGHT else None


def is_status(name: str, values: Iterable[str]) -> bool:
    """Whether the column says how far an order has come, so that a later export may change it."""
    return kind_of(name, values) in (Kind.STATUS, Kind.FULFILMENT, Kind.FLAG, Kind.DATE)


def may_be_status(name: str) -> bool:
    """Whether the name alone is reason to read all of the column's values."""
    patterns = (names.STATUS, names.EVENT, names.FULFILMENT, names.MAYBE_STATUS, names.MAYBE_EVENT)
    return flag_outcomes(name) is not None or any(pattern.fits(name) for pattern in patterns)


def is_dated_flag(name: str) -> bool:
    return flag_outcomes(name) is not None and bool(names.terms_of(name) & names.WHEN)


def flag_outcomes(name: str) -> tuple[Outcome, Outcome] | None:
    """Of a line with the flag set, and of one without."""
    return next(((yes, no) for pattern, yes, no in _FLAGS if pattern.fits(name)), None)


def outcome_of(name: str, kind: Kind, value: str) -> Outcome | None:
    """None if the value is not known."""
    meaning = _meaning(value)
    if kind in (Kind.FLAG, Kind.DATE) and (outcomes := flag_outcomes(name)):
        words = words_of(value)
        if words and words[0] in (_NO | {"not"}):
            return outcomes[1]
        is_set = " ".join(words) in _YES or (meaning is not None and _UNDOING.search(value.casefold()) is not None)
        return (meaning or outcomes[0]) if is_set else None
    if kind is Kind.FULFILMENT:
        return meaning if meaning and _UNDOING.search(value.casefold()) else Outcome.SOLD
    if kind is Kind.EVENT and meaning is Outcome.SOLD:
        # An order that is placed, paid and shipped may be three events.
        return meaning if _phrase(value) in _BOUGHT else None
    return Outcome.REFUND if kind is Kind.EVENT and meaning is Outcome.RETURNED else meaning


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    return max(outcomes, key=list(Outcome).index)


def _phrase(value: str) -> str:
    words = words_of(value)
    return " ".join([word for word in words if word not in _FILLERS] or words)


def _meaning(value: str) -> Outcome | None:
    phrase = _phrase(value)
    first, _, rest = phrase.partition(" ")
    if first in ("partially", "partial", "partly", "part") or (first in ("not", "no") and _UNDOING.match(rest)):
        return Outcome.SOLD
    if found := next((outcome for outcome, phrases in _MEANINGS.items() if phrase in phrases), None):
        return found
    parts = re.split(r"\s[-/]\s", value)  # as in Shipped - Returned to Seller
    outcomes = list(filter(None, map(_meaning, parts))) if len(parts) > 1 else []
    return worst(outcomes) if len(outcomes) == len(parts) else None
