"""Reads the rules of each segment, and those in which it differs from the others, as `basket groups` shows them."""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.templates import render
from basket.report.words import Row
from basket.runs.kinds import MINE, SEGMENT
from basket.runs.runs import Run, published_runs
from basket.runs.schema import Results
from basket.runs.summaries import GroupSummary, MiningSummary
from basket.wording import counted

MOST_OF_A_SEGMENT = 500


@dataclass(frozen=True)
class SegmentRules:
    run: Run[MiningSummary]  # the run with --by segment
    differences: list[Row]
    own: list[Row]

    @property
    def are_judged(self) -> bool:
        return "group_verdicts" in self.run.summary

    def group(self, segment: int) -> GroupSummary | None:
        """None for a segment that had no basket in the run, or was found after it."""
        return next((group for group in self.run.summary["groups"] if group["name"] == str(segment)), None)

    def why_none(self, segment: int) -> str:
        """For a segment that was mined, and has no rule to show."""
        group = self.group(segment)
        assert group
        baskets = counted(group["baskets"], "basket")
        if group["baskets"] < group["min_count"]:
            return f"Too small to mine: it has {baskets}, and a rule needs {group['min_count']:,}."
        if group["rules"]:
            return f"Its {baskets} give {counted(group['rules'], 'rule')}, but none that can be trusted."
        return f"No rule met the thresholds in its {baskets}."


def read_segment_rules(results: Results, run: Run[MiningSummary], segments: list[int]) -> SegmentRules:
    values = {
        "results": results.tables,
        "run_id": run.run_id,
        "segments": list(map(str, segments)) or [""],
        "most": MOST_OF_A_SEGMENT,
    }
    differences = results.database.rows(render("report/segment_rules:differences", **values))
    own = results.database.rows(render("report/segment_rules:own", judged="group_verdicts" in run.summary, **values))
    return SegmentRules(run, differences, own)


def mined_by_segment(results: Results, run: Run, mining: Run[MiningSummary] | None) -> Run[MiningSummary] | None:
    """The mining run whose groups are the segments of `run`. `mining`, the report's own, is tried first."""
    spellings = [run.name, f"segment:{run.name}"]
    first_runs = {other.name: other.run_id for other in published_runs(results, SEGMENT)}
    for candidate in [*filter(None, [mining]), *published_runs(results, MINE, current=True)]:
        # A bare "segment" meant the only segmentation that there was at the time.
        known_then = [name for name, first in first_runs.items() if first < candidate.run_id]
        by = candidate.settings.get("by")
        # The groups of a column of the same name have no labels of their own.
        labelled = any(group["label"] != group["name"] for group in candidate.summary.get("groups", []))
        if labelled and (by in spellings or (by == "segment" and known_then in ([], [run.name]))):
            return candidate
    return None
