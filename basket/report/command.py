"""`basket report`: the results as one HTML file, and its charts for notebooks."""

from __future__ import annotations

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from basket.db.connect import Target
from basket.errors import InputError
from basket.report.cart import Votes, read_votes
from basket.report.categories import find_categories
from basket.report.changes import read_rule_changes, read_segment_moves
from basket.report.chosen_runs import chosen_runs, published_names
from basket.report.figures import TEMPLATE
from basket.report.page import Content, page
from basket.report.privacy.screening import screen
from basket.report.rule_charts import rule_charts
from basket.report.rules import (
    MinedRules,
    keep_best,
    read_best_rules,
    read_items,
    read_next_rules,
    read_scores,
    read_totals,
)
from basket.report.segment_charts import segment_charts
from basket.report.segment_rules import mined_by_segment, read_segment_rules
from basket.report.segments import Segmentation, read_segmentation
from basket.report.settings import ChartSettings, ReportSettings, ShownSettings
from basket.runs.export.files import check_path, replacing
from basket.runs.reading import find_item
from basket.runs.runs import Run, open_results
from basket.runs.schema import Results
from basket.runs.summaries import MiningSummary, SegmentSummary

progress = logging.getLogger("basket.progress")

MOST_BYTES = 9_900_000
MOST_RULES = 5_000
MOST_VOTES = 100_000
MOST_ITEMS = 50_000
MOST_CHANGES = 1_000  # of each sort
# What the limits of rules, and of items and votes, are divided by until the page fits. Rules give way last.
SHRINK = ((1, 1), (1, 2), (2, 2), (4, 4), (16, 16), (64, 64))


@dataclass(frozen=True)
class Reported:
    file: str
    bytes: int
    run_ids: list[int]
    rules: int
    rules_shown: int
    segments: int


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A report holds a million rows and lists, none in a cycle. Searching them again and again takes a third longer."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def report(target: Target, settings: ReportSettings) -> Reported:
    """`target` is the database of the results. After any failure, an earlier file is as it was."""
    path = check_path(settings.out, target)
    with open_results(target, settings.schema) as results:
        mined, found = _read(results, settings)
        votes = read_votes(results, mined.run, MOST_VOTES) if mined else None
        names = published_names(results)
    runs = [part.run for part in (mined, found) if part]
    progress.info("Comparing with the run before")
    mined = mined and replace(mined, changes=read_rule_changes(target, mined, settings.schema, MOST_CHANGES))
    found = found and replace(found, moves=read_segment_moves(target, found.run, settings.schema))
    with open_results(target, settings.schema) as results:
        shown = screen(results, settings, mined, votes, found)
    whole = Content(
        settings.title or runs[0].name, shown, names, settings.customer_ids, settings.show_values, MOST_ITEMS
    )
    progress.info("Drawing the report")
    for divisors in SHRINK:
        content = _shrunk(whole, *divisors)
        if len(html := page(content).encode()) <= MOST_BYTES:
            break
    else:
        raise InputError("The names of these items are too long for a report of 10 MB. Mine with a shorter --label.")
    with replacing(path) as draft:
        draft.write_bytes(html)
    mined = content.shown.mined
    rules, held = (mined.run.summary["rules"], len(mined.rules)) if mined else (0, 0)
    return Reported(
        str(path), len(html), [run.run_id for run in runs], rules, held, found.run.summary["k"] if found else 0
    )


def charts(target: Target, settings: ChartSettings) -> dict[str, Any]:
    """The report's charts as Plotly figures, by name."""
    from plotly.graph_objects import Figure

    with open_results(target, settings.schema) as results:
        mined, found = _read(results, settings)
        if settings.item is not None and mined is None:
            raise InputError("item= filters the charts of rules, and there are none. Mine first.")
        item = find_item(results, mined.run, settings.item) if mined and settings.item is not None else None
        shown = screen(results, settings, mined, None, found)
    mined, found, item = shown.mined, shown.segments, None if item is None else shown.codes[item]
    drawn = (rule_charts(mined, item) if mined else {}) | (segment_charts(found) if found else {})
    return {name: Figure(chart["data"], chart["layout"] | {"template": TEMPLATE}) for name, chart in drawn.items()}


def _read(results: Results, settings: ShownSettings) -> tuple[MinedRules | None, Segmentation | None]:
    progress.info("Reading the results")
    mining, segmenting = chosen_runs(results, settings)
    mined = _read_rules(results, mining, settings) if mining else None
    return mined, _read_segments(results, segmenting, mined, settings) if segmenting else None


def _read_rules(results: Results, run: Run[MiningSummary], settings: ShownSettings) -> MinedRules:
    items = read_items(results, run)
    categories = find_categories(results, run, items, settings.categories)
    rules = read_best_rules(results, run, MOST_RULES)
    totals, scores = read_totals(results, run), read_scores(results, run)
    return MinedRules(run, items, rules, categories, totals, scores, read_next_rules(results, run))


def _read_segments(
    results: Results, run: Run[SegmentSummary], mined: MinedRules | None, settings: ShownSettings
) -> Segmentation:
    found = read_segmentation(results, run, with_ids=settings.customer_ids)
    if by_segment := mined_by_segment(results, run, mined.run if mined else None):
        found = replace(found, rules=read_segment_rules(results, by_segment, found.numbers))
    return found


def _shrunk(content: Content, of_rules: int, of_items: int) -> Content:
    mined, votes = content.shown.mined, content.shown.votes
    if of_items == 1 or mined is None or votes is None:
        return content
    if len(votes.rows) > (most_votes := max(MOST_VOTES, len(votes.rows)) // of_items):
        votes = Votes(votes.rows[:most_votes], 0)
    if of_rules > 1:
        changes = mined.changes and replace(mined.changes, rows=mined.changes.rows[: 4 * MOST_CHANGES // of_rules])
        mined = replace(mined, rules=keep_best(mined.rules, MOST_RULES // of_rules), changes=changes)
    return replace(content, shown=replace(content.shown, mined=mined, votes=votes), most_items=MOST_ITEMS // of_items)
