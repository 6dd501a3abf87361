"""`basket report`: the results as one HTML file, and its charts for notebooks."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from typing import Any

from basket.changes.command import compare
from basket.changes.differences import describe_differences
from basket.changes.settings import DiffSettings
from basket.db.connect import Target
from basket.errors import InputError
from basket.report.cart import Votes, read_votes
from basket.report.categories import find_categories
from basket.report.figures import TEMPLATE
from basket.report.page import Content, page
from basket.report.privacy import anonymous_moves, anonymous_segments, customer_column, refuse_customer_items
from basket.report.rule_charts import rule_charts
from basket.report.rules import Changes, MinedRules, items_of, read_best_rules, read_items, relabelled
from basket.report.segment_charts import segment_charts
from basket.report.segments import Segmentation, read_segmentation
from basket.report.settings import ChartSettings, ReportSettings, ShownSettings
from basket.runs.export.files import check_path, replacing
from basket.runs.reading import find_item
from basket.runs.runs import Run, find_run, open_results, published_runs
from basket.runs.schema import Results

progress = logging.getLogger("basket.progress")

MOST_BYTES = 9_500_000
MOST_RULES = 5_000
MOST_VOTES = 100_000
MOST_ITEMS = 20_000
MOST_CHANGES = 1_000  # of each sort
SHRINK = (1, 2, 4, 16, 64)  # what the limits are divided by, until the page fits


@dataclass(frozen=True)
class Reported:
    file: str
    bytes: int
    run_ids: list[int]
    rules: int
    rules_shown: int
    segments: int


def report(target: Target, settings: ReportSettings) -> Reported:
    """`target` is the database of the results. After any failure, an earlier file is as it was."""
    path = check_path(settings.out, target)
    with open_results(target, settings.schema) as results:
        mined, found = _read(results, settings)
        votes = read_votes(results, mined.run, MOST_VOTES) if mined else None
    runs = [part.run for part in (mined, found) if part]
    progress.info("Comparing with the run before")
    mined = mined and replace(mined, changes=_rule_changes(target, mined, settings))
    found = found and replace(found, changes=_segment_moves(target, found.run, settings))
    whole = Content(settings.title or runs[0].name, mined, votes, found, settings.customer_ids, MOST_ITEMS)
    progress.info("Drawing the report")
    for divisor in SHRINK:
        content = _shrunk(whole, divisor)
        if len(html := page(content).encode()) <= MOST_BYTES:
            break
    else:
        raise InputError("The names of these items are too long for a report of 10 MB. Mine with a shorter --label.")
    with replacing(path) as draft:
        draft.write_bytes(html)
    rules, shown = (content.mined.run.summary["rules"], len(content.mined.rules)) if content.mined else (0, 0)
    return Reported(
        str(path), len(html), [run.run_id for run in runs], rules, shown, found.run.summary["k"] if found else 0
    )


def charts(target: Target, settings: ChartSettings) -> dict[str, Any]:
    """The report's charts as Plotly figures, by name."""
    from plotly.graph_objects import Figure

    with open_results(target, settings.schema) as results:
        mined, found = _read(results, settings)
        if settings.item is not None and mined is None:
            raise InputError("item= filters the charts of rules, and there are none. Mine first.")
        item = find_item(results, mined.run, settings.item) if mined and settings.item is not None else None
    drawn = (rule_charts(mined, item) if mined else {}) | (segment_charts(found) if found else {})
    return {name: Figure(chart["data"], chart["layout"] | {"template": TEMPLATE}) for name, chart in drawn.items()}


def _read(results: Results, settings: ShownSettings) -> tuple[MinedRules | None, Segmentation | None]:
    progress.info("Reading the results")
    mining, segmenting = _chosen_runs(results, settings)
    mined = found = None
    if mining:
        items = read_items(results, mining)
        rules = relabelled(read_best_rules(results, mining, MOST_RULES), items)
        mined = MinedRules(mining, items, rules, find_categories(results.database, mining, items, settings.categories))
    if segmenting:
        found = read_segmentation(results, segmenting, mining, with_ids=settings.customer_ids)
        found = replace(found, rules=relabelled(found.rules, mined.items if mined else {}))
    if not settings.customer_ids:
        if mined:
            refuse_customer_items(mined.run, mined.items)
        if found and found.rules_run and found.rules_run != mining:
            refuse_customer_items(found.rules_run, read_items(results, found.rules_run))
        found = found and anonymous_segments(results, found)
    return mined, found


def _chosen_runs(results: Results, settings: ShownSettings) -> tuple[Run | None, Run | None]:
    """The rules and the segments of one name; without a name, the only ones there are."""
    runs = {kind: published_runs(results, kind) for kind in ("mine", "segment")}
    if not any(runs.values()):
        raise InputError("There are no rules or segments to report on yet. Run basket mine or basket segment first.")
    name, chosen = settings.name, {}
    if settings.run is not None:
        kind = "segment" if any(run.run_id == settings.run for run in runs["segment"]) else "mine"
        chosen[kind] = find_run(results, kind, name, settings.run)
        name = chosen[kind].name
    if settings.segments is not None and "segment" not in chosen:
        chosen["segment"] = find_run(results, "segment", settings.segments)
    for kind, published in runs.items():
        if kind not in chosen and any(name in (None, run.name) for run in published):
            if kind == "segment" and "mine" in chosen and any(run.name == chosen["mine"].name for run in published):
                name = chosen["mine"].name
            chosen[kind] = find_run(results, kind, name)
    if name is not None and all(run.name != name for run in chosen.values()):
        find_run(results, "mine" if runs["mine"] else "segment", name)  # raises, with the names that there are
    return chosen.get("mine"), chosen.get("segment")


def _changes(target: Target, run: Run, show: str, settings: ShownSettings) -> Changes | None:
    (compared,) = compare(
        target, DiffSettings(show=show, run=run.run_id, limit=MOST_CHANGES, all=True, schema=settings.schema)
    )
    if compared.earlier is None:
        return None
    rows = compared.rows.to_pylist() if show == "rules" else compared.flows
    return Changes(
        compared.earlier, compared.counts, rows, describe_differences(compared.earlier, run, with_values=False)
    )


def _rule_changes(target: Target, mined: MinedRules, settings: ShownSettings) -> Changes | None:
    changes = _changes(target, mined.run, "rules", settings)
    if changes is None:
        return None
    rows = changes.rows
    with open_results(target, settings.schema) as results:
        if not settings.customer_ids and customer_column(changes.earlier, read_items(results, changes.earlier)):
            rows = [row for row in rows if all(code in mined.items for code in items_of(row))]
    return replace(changes, rows=relabelled(rows, mined.items))


def _segment_moves(target: Target, run: Run, settings: ShownSettings) -> Changes | None:
    moves = _changes(target, run, "segments", settings)
    if moves is None or settings.customer_ids:
        return moves
    with open_results(target, settings.schema) as results:
        return anonymous_moves(results, run, moves)


def _shrunk(content: Content, divisor: int) -> Content:
    mined, votes = content.mined, content.votes
    if divisor == 1 or mined is None or votes is None:
        return content
    if len(votes.rows) > MOST_VOTES // divisor:
        votes = Votes(votes.rows[: MOST_VOTES // divisor], 0)
    changes = mined.changes and replace(mined.changes, rows=mined.changes.rows[: 4 * MOST_CHANGES // divisor])
    mined = replace(mined, rules=mined.rules[: MOST_RULES // divisor], changes=changes)
    return replace(content, mined=mined, votes=votes, most_items=MOST_ITEMS // divisor)
