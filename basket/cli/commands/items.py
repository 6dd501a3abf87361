"""`basket items`."""

from __future__ import annotations

from basket.cli.command import CliSession, Format, printed_rows
from basket.cli.output import print_data, say
from basket.cli.views import print_columns
from basket.items.settings import ItemsSettings

USUAL = (
    *("label", "basket_share", "customer_share", "repeat_rate", "revenue", "rest_ratio", "partner_revenue"),
    *("best_partner_label", "nearest_substitute_label"),
)
MEANINGS = {
    "rest_ratio": "Rest of basket: the value of the other items in its baskets, against baskets of the same size.",
    "partner_revenue": "Partner revenue: the extra revenue of its trusted complements in its baskets.",
    "best_partner_label": "Best partner: the complement that shares most extra baskets with it.",
    "nearest_substitute_label": "Nearest substitute: the item that it avoids most.",
}


def items(db: CliSession, settings: ItemsSettings, format: Format = "table") -> None:
    """Show each item's scorecard: who buys it, what it earns, and what sells with it.

    \b
    Examples:
      basket items shop.duckdb
      basket items shop.duckdb --item "*bread*" --sort repeat_rate --format csv
    """
    from basket.runs.reading import measure_name

    found = db.items(**printed_rows(settings, format))
    if format != "table":
        print_data(found, format)
        return
    rows = found.to_pylist()
    columns = dict.fromkeys([*USUAL, *([measure_name(settings.sort)] if settings.sort else [])])
    shown = [column for column in columns if any(row[column] is not None for row in rows)]
    if not shown:
        say("No items match.")
        return
    print_columns(rows, shown)
    if notes := [meaning for column, meaning in MEANINGS.items() if column in shown]:
        say("\n".join(["", *notes, "These are associations: they do not promise what a promotion would gain."]))
