"""Prints chosen columns of a results view for people."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from basket.cli.output import print_data, print_table, say

if TYPE_CHECKING:
    import pyarrow as pa

MONEY = ("revenue", "open_revenue", "partner_revenue", "extra_revenue", "extra_revenue_low", "extra_revenue_high")
SHARES = {"support": ".2%", "confidence": ".0%", "other_confidence": ".0%"}
SHARES |= {"basket_share": ".2%", "customer_share": ".0%", "repeat_rate": ".0%", "promoted_share": ".0%"}
HEADERS = {
    "lhs_labels": "baskets with",
    "rhs_labels": "also have",
    "labels": "items",
    "label": "item",
    "other_label": "seldom with",
    "group_label": "group",
    "explaining_category": "explained by",
    "other_confidence": "elsewhere",
    "interval": "95 % interval",
    "expected_count": "by chance",
    "basket_share": "of baskets",
    "customer_share": "of customers",
    "rest_ratio": "rest of basket",
    "best_partner_label": "best partner",
    "nearest_substitute_label": "nearest substitute",
}


def print_view(table: pa.Table, format: str, columns: list[str], if_empty: str) -> None:
    if format != "table":
        print_data(table, format)
    elif table.num_rows:
        print_columns(table.to_pylist(), columns)
    else:
        say(if_empty)


def print_columns(rows: list[dict[str, Any]], columns: list[str]) -> None:
    headers = [HEADERS.get(column, column.replace("_", " ")) for column in columns]
    # A column of money has cents in all rows or in none.
    whole = {column for column in MONEY if column in columns and any((row[column] or 0) >= 100 for row in rows)}
    rows = [row | {column: round(row[column]) for column in whole if row[column] is not None} for row in rows]
    print_table(headers, ([shown(column, row[column]) for column in columns] for row in rows))


def shown(column: str, value: Any) -> Any:
    if value is None:
        return None
    if column == "extra_baskets":
        return round(value)
    if column == "rest_ratio":
        return f"{value:.2f}×"
    if column in SHARES:
        return format(value, SHARES[column])
    return round(value) if column in MONEY and value >= 100 else value
