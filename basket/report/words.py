"""Numbers and rules in plain words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

Row = dict[str, Any]

FEATURES = {
    "recency": "days since last order",
    "frequency": "orders",
    "order_value": "order value",
    "basket_size": "items an order",
    "tenure": "days since first order",
}


def percent(share: float) -> str:
    """Never rounded to none or all."""
    value = share * 100
    if 0 < value < 10:
        return f"{float(f'{value:.2g}'):g}\u00a0%"
    return f"{min(value, 99.9):.1f}\u00a0%" if 99 < value < 100 else f"{value:.0f}\u00a0%"


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def times_the_usual(lift: float) -> str:
    if 0.95 <= lift < 1.05:
        return "about the usual"
    return f"{lift:,.0f} times the usual" if lift >= 10 else f"{lift:.2g} times the usual"


def sentence_parts(rule: Row) -> list[str]:
    """The second and fourth parts are the two sides."""
    return [
        f"Of {counted(rule['lhs_count'], 'basket')} with ",
        listed(rule["lhs_labels"]),
        f", {percent(rule['confidence'])} also had ",
        listed(rule["rhs_labels"]),
        f": {times_the_usual(rule['lift'])}.",
    ]


def sentence(rule: Row) -> str:
    return "".join(sentence_parts(rule))


def segment_name(segment: int | None, label: str | None) -> str:
    return "No segment (noise)" if segment is None else f"{segment}. {label}"
