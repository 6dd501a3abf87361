"""`basket rules` and `basket substitutes`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from basket.cli.command import TABLE_ROWS, CliSession, Format, command, printed_rows
from basket.cli.commands.sequences import print_next_rules
from basket.cli.output import print_data, print_table, printable, say
from basket.cli.views import MONEY, print_columns, print_view, shown
from basket.judging.settings import RulesSettings, SubstitutesSettings

if TYPE_CHECKING:
    import pyarrow as pa


MOST_COLUMNS = 14  # with more measures, each rule gets a table of its own


@command
def rules(db: CliSession, settings: RulesSettings, format: Format = "table") -> None:
    """Show the short list: the rules that beat chance, their shorter forms, and all that the run could control for.

    \b
    Examples:
      basket rules shop.duckdb --sort open_revenue --limit 10
      basket rules shop.duckdb --across department --item "*bread*"
      basket rules shop.duckdb --all --item "whole milk" --measure jaccard --format csv
    """
    from basket.runs.reading import measure_name

    found = db.rules(**printed_rows(settings, format))
    if settings.next:
        print_next_rules(found, format)
        return
    if format == "table" and not found.num_rows and not settings.all:
        # Only people get these: a program would act on them.
        flags = printed_rows(settings, format)
        flags.update(all=True, sort=settings.sort or "phi")
        found = db.rules(**flags)
        if found.num_rows:
            say("None of these rules is trusted. They are the best of the rest: do not rely on them.\n")
    asked = [measure_name(name) for name in (*settings.measure, settings.sort) if name]
    if "all" in asked:
        asked = found.column_names[found.column_names.index("count") :]
    print_rules(found, format, asked)
    if format == "table" and settings.limit is None and found.num_rows == TABLE_ROWS:
        say(f"\nThese are the first {TABLE_ROWS}. --limit 0 shows all; --item and --across narrow the list.")


@command
def substitutes(db: CliSession, settings: SubstitutesSettings, format: Format = "table") -> None:
    """Show pairs that the same customers buy, but together far less often than chance allows for.

    \b
    Example:
      basket mine shop.duckdb --table sales --substitutes
      basket substitutes shop.duckdb --limit 10
    """
    pairs = db.substitutes(**printed_rows(settings, format))
    columns = ["label", "other_label", "count", "expected_count", "adjusted_lift", "size_p_value"]
    print_view(pairs, format, columns, "No pair is bought together far less than chance allows for.")


def print_rules(rules: pa.Table, format: str, measures: Sequence[str] = ()) -> None:
    """`measures` are shown beside the usual ones."""
    if format != "table":
        print_data(rules, format)
        return
    rows = rules.to_pylist()
    if not rows:
        say("No rules match.")
        return
    usual = ["count", "customers", "confidence", "lift", "adjusted_lift", *MONEY, "explaining_category"]
    chosen = [name for name in usual if any(row.get(name) is not None for row in rows)]
    chosen += [name for name in dict.fromkeys(measures) if name not in chosen]
    if any(row.get("verdict") not in (None, "top") for row in rows):
        chosen = [*(name for name in chosen if name != "verdict"), "verdict"]
    group = ["group_label"] if "group_label" in rules.column_names else []
    columns = [*group, "lhs_labels", "rhs_labels", *chosen]
    if len(columns) <= MOST_COLUMNS:
        print_columns(rows, columns)
    else:
        for position, row in enumerate(rows):
            if position:
                say()
            title = " ⇒ ".join(" + ".join(row[side]) for side in ("lhs_labels", "rhs_labels"))
            print_table([printable(title), ""], ([name, shown(name, row[name])] for name in chosen))
    if set(MONEY) & set(chosen):
        say(
            "\nOpen revenue is the right side's median value in each basket that had the left side without it.\n"
            "A trusted rule with an adjusted lift under 2 gets only a part.\n"
            "It measures an association, and is not a promised gain."
        )
