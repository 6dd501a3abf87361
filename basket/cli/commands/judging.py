"""`basket rules`, `basket judge` and `basket substitutes`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from basket.cli.command import TABLE_ROWS, CliSession, Format, printed_rows
from basket.cli.commands.sequences import print_next_rules
from basket.cli.output import print_data, print_table, printable, say
from basket.cli.views import print_columns, print_view, shown
from basket.judging.settings import GivenRulesSettings, RulesSettings, SubstitutesSettings
from basket.wording import BEST_OF_THE_REST, CONTROLLED_LIFT, DOUBTS, EXTRA_REVENUE, NONE_TRUSTED

if TYPE_CHECKING:
    import pyarrow as pa


MOST_COLUMNS = 14  # with more measures, each rule gets a table of its own
# Of each group, the first column that some rule has is shown.
USUAL = (
    ("count",),
    ("customers",),
    ("confidence",),
    ("lift",),
    ("controlled_lift", "adjusted_lift"),
    ("extra_revenue", "extra_baskets", "revenue"),
    ("interval",),
    ("explaining_category",),
)
VERDICTS = {
    "top": "passes every test",
    "mirror": "passes, and so does a given rule of the same items that is at least as confident",
    **DOUBTS,
    "store or season": f"{DOUBTS['store or season']}, or by a --control column",
    "never together": "no basket has all its items",
    "redundant": "not tested: it has an item twice, or with its own category",
    "no left side": "not tested: it only says how often the right side sells",
    "ambiguous item": "not tested: one of its names stands for several items",
    "unknown item": "not tested: one of its names is in no basket",
}


def rules(db: CliSession, settings: RulesSettings, format: Format = "table") -> None:
    """Show the short list: the rules that beat chance, their shorter forms, and all that the run could control for.

    \b
    Examples:
      basket rules shop.duckdb --sort extra_revenue --limit 10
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
            say(f"{NONE_TRUSTED} {BEST_OF_THE_REST}\n")
    asked = [measure_name(name) for name in (*settings.measure, settings.sort) if name]
    if "all" in asked:
        asked = found.column_names[found.column_names.index("count") :]
    print_rules(found, format, asked)
    if format == "table" and settings.all and not settings.sort and _stopped_early(found):
        say(
            "\nThese failed an early test, so they have no controlled lift or extra revenue. "
            "--sort extra_baskets leads with the rules that do."
        )
    if format == "table" and settings.limit is None and found.num_rows == TABLE_ROWS:
        say(f"\nThese are the first {TABLE_ROWS}. --limit 0 shows all; --item and --across narrow the list.")


def judge(
    db: CliSession,
    settings: GivenRulesSettings,
    limit: Annotated[
        int | None, Option(metavar="N", min=0, help="How many to print; 0 for all. Default: 20 in a table, else all.")
    ] = None,
    format: Format = "table",
) -> None:
    """Test your own rules as basket mine tests those that it finds. Nothing is published.

    Without --table, the lines are read as basket mine last read them.

    \b
    Examples:
      basket judge shop.duckdb --table sales --lhs Gin --rhs "Tonic water"
      basket judge shop.duckdb --rules from_mlxtend.csv --format csv
    """
    found = db.judge(**settings.flags)
    first = found.slice(0, (TABLE_ROWS if limit is None and format == "table" else limit) or None)
    if format != "table":
        print_data(first, format)
    else:
        print_rules(first, format, ["lhs_count", "rhs_count", "verdict"])
        say()
        if first.num_rows < found.num_rows:
            say(f"These are the first {first.num_rows:,} of {found.num_rows:,} rules. --limit 0 shows all.")
        counts = Counter(found["verdict"].to_pylist())
        for verdict in sorted(counts, key=lambda verdict: (verdict != "top", -counts[verdict], verdict)):
            say(f'{counts[verdict]:,} × "{verdict}": {VERDICTS[verdict]}.')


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
    rows = [row | {"interval": _interval(row)} for row in rows]
    known = {name for row in rows for name, value in row.items() if value is not None}
    chosen = [name for names in USUAL if (name := next(filter(known.__contains__, names), None))]
    chosen += ["relation"] * any(row.get("relation") == "variant" for row in rows)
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
    if "controlled_lift" in chosen:
        say(f"\nControlled lift {CONTROLLED_LIFT}")
    if "extra_revenue" in chosen:
        say(f"Extra revenue {EXTRA_REVENUE}")


def _stopped_early(rules: pa.Table) -> bool:
    rows = rules.to_pylist()
    return bool(rows) and all(
        row["verdict"] in ("unproven", "basket size") and row["controlled_lift"] is None for row in rows
    )


def _interval(rule: dict[str, Any]) -> str | None:
    if rule.get("extra_revenue") is None:
        return None
    return f"{rule['extra_revenue_low']:,.0f} to {rule['extra_revenue_high']:,.0f}"
