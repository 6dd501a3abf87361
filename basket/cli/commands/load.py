"""`basket load`."""

from __future__ import annotations

from dataclasses import asdict

from basket.cli.command import CliSession, SummaryFormat, command
from basket.cli.output import say, to_json
from basket.load.settings import LoadSettings


@command
def load(db: CliSession, settings: LoadSettings, format: SummaryFormat = "table") -> None:
    """Load files into a table, all or nothing. Creates DB if need be.

    \b
    Example:
      basket load shop.duckdb orders.csv --table sales
      basket load shop.duckdb "exports/*.xlsx" --table sales --append
      basket load shop.duckdb baskets.txt --table carts --layout baskets
    """
    from basket.load.grid import counted

    summary = db.load(**settings.flags)
    if format == "json":
        say(to_json(asdict(summary)))
        return
    read = len(summary.files) - summary.files_skipped
    source = f" from {read:,} files" if read > 1 else ""
    total = f", which now has {summary.table_rows:,}" if summary.table_rows != summary.rows_loaded else ""
    say(f'Loaded {counted(summary.rows_loaded, "row")}{source} into "{summary.table}"{total}.')
    if summary.files_skipped:
        say(f"Skipped {counted(summary.files_skipped, 'file')} that the table has taken before.")
    if summary.baskets_skipped:
        say(f"Skipped {counted(summary.baskets_skipped, 'basket')} already loaded and unchanged.")
    if summary.baskets_replaced:
        say(f"Replaced {counted(summary.baskets_replaced, 'changed basket')}.")
    if summary.baskets_joined:
        say(f"Joined {counted(summary.baskets_joined, 'basket')} to their earlier parts.")
    if summary.baskets_outdated:
        say(f"Left out {counted(summary.baskets_outdated, 'basket')} that the table has corrected or deleted.")
    if repeated := summary.rows_skipped.get("repeated"):
        say(f"Skipped {counted(repeated, 'row')} that the table has already.")
    say("Columns: " + ", ".join(f"{name} {type_}" for name, type_ in summary.columns.items()))
