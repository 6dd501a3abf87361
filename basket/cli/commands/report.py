"""`basket report`."""

from __future__ import annotations

from basket.cli.command import CliSession
from basket.cli.output import say
from basket.report.settings import ReportSettings


def report(db: CliSession, settings: ReportSettings) -> None:
    """Write rules and segments to one HTML file that works offline.

    The file is replaced all at once, so a failure leaves the earlier one.

    \b
    Examples:
      basket report shop.duckdb --out report.html
      basket report shop.duckdb --out spring.html --name spring --title "Spring range"
    """
    done = db.report(**settings.flags)
    best = f" It shows the best {done.rules_shown:,} of {done.rules:,} rules." if done.rules_shown < done.rules else ""
    say(f"Wrote {settings.out} ({done.bytes / 1e6:.1f} MB). Open it in a browser.{best}")
