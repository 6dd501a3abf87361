"""Reads the part of a segmentation that a report shows."""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.templates import render
from basket.report.rules import Changes
from basket.report.words import Row
from basket.runs.runs import Run, published_runs
from basket.runs.schema import Results
from basket.segments import stored

MOST_SEGMENTS = 24
MOST_POINTS = 5_000
RULES_PER_SEGMENT = 100


@dataclass(frozen=True)
class Segmentation:
    run: Run
    profiles: list[Row]  # of the largest segments, by number
    traits: list[Row]
    levels: dict[str, list[str]]  # by feature; empty for a number
    points: list[Row]
    scores: list[Row]
    merges: list[Row]
    k_distances: list[Row]
    rules: list[Row]
    rules_run: Run | None  # the run with --by segment
    changes: Changes | None = None


def read_segmentation(results: Results, run: Run, mining: Run | None, *, with_ids: bool) -> Segmentation:
    """`mining` is the report's run of rules, which is the first to be asked for those of each segment."""
    profiles, traits, scores, merges, k_distances = (
        stored.read(results, run, show).to_pylist()
        for show in ("profiles", "traits", "scores", "merges", "k-distances")
    )
    largest = {profile["segment"] for profile in sorted(profiles, key=lambda row: -row["size"])[:MOST_SEGMENTS]}
    profiles = [profile for profile in profiles if profile["segment"] in largest]
    points = results.database.rows(
        render("report/map_points", results=results, run=run, with_ids=with_ids, most=MOST_POINTS)
    )
    rules_run, rules = _mined_by_segment(results, run, mining), []
    if rules_run:
        values = {"segments": [str(profile["segment"]) for profile in profiles], "most": RULES_PER_SEGMENT}
        rules = results.database.rows(render("report/segment_rules", results=results, run=rules_run, **values))
    features = stored.stored_rows(results, run, "stored_segment_features").to_pylist()
    levels = {feature["feature"]: feature["levels"] for feature in features}
    return Segmentation(run, profiles, traits, levels, points, scores, merges, k_distances, rules, rules_run)


def _mined_by_segment(results: Results, run: Run, mining: Run | None) -> Run | None:
    spellings = [run.name, f"segment:{run.name}"]
    first_runs = {other.name: other.run_id for other in published_runs(results, stored.KIND)}
    for candidate in [*filter(None, [mining]), *published_runs(results, "mine", current=True)]:
        # A bare "segment" meant the only segmentation that there was at the time.
        known_then = [name for name, first in first_runs.items() if first < candidate.run_id]
        by = candidate.settings.get("by")
        # The groups of a column of the same name have no labels of their own.
        labelled = any(group["label"] != group["name"] for group in candidate.summary.get("groups", []))
        if labelled and (by in spellings or (by == "segment" and known_then in ([], [run.name]))):
            return candidate
    return None
