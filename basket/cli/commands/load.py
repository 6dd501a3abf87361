"""`basket load`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from basket.cli.command import CliSession, SummaryFormat
from basket.cli.output import say, to_json
from basket.load.settings import LoadSettings
from basket.wording import counted


def load(db: CliSession, settings: LoadSettings, format: SummaryFormat = "table") -> None:
    """Load files into a table, all or nothing. Creates DB if need be.

    \b
    Example:
      basket load shop.duckdb orders.csv --table sales
      basket load shop.duckdb "exports/*.xlsx" --table sales --append
      basket load shop.duckdb baskets.txt --table carts --layout baskets
    """
    summary = asdict(db.load(**settings.flags))
    if format == "json":
        say(to_json(summary))
        return
    for sentence in account_of(summary):
        say(sentence)
    say("Columns: " + ", ".join(f"{name} {type_}" for name, type_ in summary["columns"].items()))


def account_of(summary: dict[str, Any]) -> Iterator[str]:
    """All that a load added, replaced or skipped."""
    read, loaded = len(summary["files"]) - summary["files_skipped"], summary["rows_loaded"]
    source = f" from {read:,} files" if read > 1 else ""
    total = f", which now has {summary['table_rows']:,}" if summary["table_rows"] != loaded else ""
    yield f'Loaded {counted(loaded, "row")}{source} into "{summary["table"]}"{total}.'
    skipped = {"file": summary["files_skipped"], "row": summary["rows_skipped"].get("repeated")}
    if what := " and ".join(counted(count, noun) for noun, count in skipped.items() if count):
        baskets = summary["baskets_skipped"]
        yield f"Skipped {what} that had come before" + (
            f", with {counted(baskets, 'unchanged basket')}." if baskets else "."
        )
    for count, noun, sentence in (
        (summary["baskets_outdated"], "basket", "Left out {} that the table has corrected or deleted."),
        (summary["baskets_joined"], "basket", "Added lines to {} that the table had in part."),
        (summary["baskets_updated"], "basket", "Updated the status of {}."),
        (summary["baskets_filled"], "basket", "Filled in the new columns of {}."),
        (summary["baskets_replaced"], "changed basket", "Replaced {}."),
        (summary["rows_removed"], "stored row", "The loaded rows take the place of {}."),
    ):
        if count:
            yield sentence.format(counted(count, noun))
