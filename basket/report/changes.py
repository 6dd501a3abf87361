"""What changed since the run before, as `basket diff` finds it."""

from __future__ import annotations

from basket.changes.command import Comparison, compare
from basket.changes.differences import describe_differences
from basket.changes.reasons import reason
from basket.changes.settings import DiffSettings
from basket.db.connect import Target
from basket.report.privacy import anonymous_flows, customer_column, may_quote_setting
from basket.report.rules import MinedRules, RuleChanges, items_of, read_items, relabelled
from basket.report.segments import SegmentMoves
from basket.report.settings import ShownSettings
from basket.report.words import Row, percent
from basket.runs.runs import Run, open_results
from basket.settings import flag


def read_rule_changes(target: Target, mined: MinedRules, settings: ShownSettings, most: int) -> RuleChanges | None:
    """`most` is a limit for each sort of change."""
    (compared,) = compare(target, DiffSettings(show="rules", run=mined.run.run_id, limit=most, schema=settings.schema))
    if (earlier := compared.earlier) is None:
        return None
    with open_results(target, settings.schema) as results:
        gone = read_items(results, earlier)
    if not settings.customer_ids and customer_column(earlier, gone):
        gone = {}
    known = gone | mined.items
    rows = [row for row in compared.rows.to_pylist() if all(code in known for code in items_of(row))]
    rows = [row | {"why": _why(row)} for row in relabelled(rows, known)]
    gone_items = [item for code, item in gone.items() if code not in mined.items]
    differences = _differences(earlier, compared, settings)
    return RuleChanges(earlier, compared.counts, rows, compared.untrusted, differences, gone_items)


def read_segment_moves(target: Target, run: Run, settings: ShownSettings) -> SegmentMoves | None:
    (compared,) = compare(target, DiffSettings(show="segments", run=run.run_id, limit=1, schema=settings.schema))
    if (earlier := compared.earlier) is None:
        return None
    flows = compared.flows
    if not settings.customer_ids:
        with open_results(target, settings.schema) as results:
            flows = anonymous_flows(results, [earlier, run], flows)
    return SegmentMoves(earlier, flows, _differences(earlier, compared, settings))


def _differences(earlier: Run, compared: Comparison, settings: ShownSettings) -> list[str]:
    """Each sentence quotes its values, unless they could name a customer."""
    changed = {} if settings.customer_ids else compared.changed_settings
    telling = [flag(name) for name, both in changed.items() if not all(may_quote_setting(name, v) for v in both)]
    versions = (describe_differences(earlier, compared.run, with_values=quoted) for quoted in (False, True))
    return [bare if set(bare.split()) & set(telling) else full for bare, full in zip(*versions, strict=True)]


def _why(row: Row) -> str:
    """The reason, with the figure that moved. Counts alone mislead, as the runs may differ in their baskets."""
    if row["driver"] not in ("link", "sales"):
        return reason(row) or "now over the thresholds"
    by_confidence = row["driver"] == "link" or row["change"] in ("stronger", "weaker")
    measure, name = ("confidence", "Confidence") if by_confidence else ("support", "The share of baskets")
    before, now = row[f"earlier_{measure}"], row[measure]
    if before is None or now is None:
        return reason(row)
    return f"{reason(row)}. {name} went from {percent(before)} to {percent(now)}"
