"""`basket inspect`."""

from __future__ import annotations

from dataclasses import asdict

from basket.cli.command import CliSession, SummaryFormat
from basket.cli.output import say, to_json
from basket.lines.settings import InspectSettings


def inspect(db: CliSession, settings: InspectSettings, format: SummaryFormat = "table") -> None:
    """Show how order lines would be read: tables, columns, what is left out, and the totals. Run this first.

    It takes the flags with which mine and segment read lines. It mines nothing, and writes nothing.

    \b
    Examples:
      basket inspect shop.duckdb --table sales
      basket inspect shop.duckdb --table sales --status state --sold done --discount rebate:percent
    """
    found = db.inspect(**settings.flags)
    say(to_json(asdict(found)) if format == "json" else repr(found))
