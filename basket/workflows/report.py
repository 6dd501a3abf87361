"""`basket report`: the results as one HTML file, and its charts for notebooks."""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from basket.db.connect import Target
from basket.db.database import Column, Database
from basket.db.templates import render
from basket.errors import InputError
from basket.report.cart import Votes, read_votes
from basket.report.figures import TEMPLATE
from basket.report.page import Content, page
from basket.report.privacy import customer_columns, refuse_customers_as_items
from basket.report.rule_charts import rule_charts
from basket.report.rules import Changes, MinedRules, read_best_rules, read_items
from basket.report.segment_charts import segment_charts
from basket.report.segments import Segmentation, read_segmentation
from basket.results.export.files import check_path, replacing
from basket.results.reading import find_item
from basket.results.runs import Run, find_run, open_results, published_runs
from basket.results.schema import Results
from basket.settings import DEFAULT_SCHEMA, Settings
from basket.sources.roles import find_column
from basket.sources.source import Source, open_table
from basket.workflows.diff import DiffSettings, compare

progress = logging.getLogger("basket.progress")

MOST_BYTES = 9_500_000
MOST_RULES = 5_000
MOST_VOTES = 100_000
MOST_ITEMS = 20_000
MOST_CHANGES = 200  # of each sort
SHRINK = (1, 2, 4, 16, 64)  # what the limits are divided by, until the page fits


@dataclass(frozen=True, kw_only=True)
class ShownSettings(Settings):
    name: str | None = None
    run: int | None = None
    segments: str | None = None  # the name of the segmentation, where it differs
    categories: Any = None  # a table's name or a DataFrame: item, then category
    customer_ids: bool = False
    schema: str = DEFAULT_SCHEMA


@dataclass(frozen=True, kw_only=True)
class ChartSettings(ShownSettings):
    item: str | None = None


@dataclass(frozen=True, kw_only=True)
class ReportSettings(ShownSettings):
    out: str = "report.html"
    title: str | None = None

    def check(self) -> None:
        if Path(self.out).suffix.lower() not in (".html", ".htm"):
            raise InputError(f'--out "{self.out}" must end in .html.')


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
        votes = mined and read_votes(results, mined.run, MOST_VOTES)
    progress.info("Comparing with the run before")
    mined = mined and replace(mined, changes=_changes(target, mined.run, "rules", settings))
    found = found and replace(found, changes=_changes(target, found.run, "segments", settings))
    runs = [part.run for part in (mined, found) if part]
    private = None if settings.customer_ids else customer_columns(runs)
    whole = Content(settings.title or runs[0].name, mined, votes, found, private, MOST_ITEMS)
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
    mined = None
    if mining:
        if not settings.customer_ids:
            refuse_customers_as_items(mining, customer_columns(filter(None, (mining, segmenting))))
        items = read_items(results, mining)
        categories = _categories(results.database, mining, settings.categories)
        if mining.settings.get("fold_case"):
            folded = {code.strip().lower(): category for code, category in categories.items()}
            categories = {code: folded[key] for code in items if (key := code.strip().lower()) in folded}
        categories = {code: category for code, category in categories.items() if code in items}
        if settings.categories is not None and items and not categories:
            raise InputError(
                f'The first column of --categories holds no item of "{mining.name}". Put the item codes first.'
            )
        mined = MinedRules(mining, items, read_best_rules(results, mining, MOST_RULES), categories)
    return mined, segmenting and read_segmentation(results, segmenting, mining, with_ids=settings.customer_ids)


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


def _categories(database: Database, run: Run, given: Any) -> dict[str, str]:
    """From the table given; else from the run's hierarchy or its lines' category column, if they are at hand."""
    if given is not None:
        source = open_table(database, given, "--categories")
        if len(source.columns) < 2:
            raise InputError(f"{source.title} has one column. --categories needs two: the item, then its category.")
        return _read_categories(database, source, *source.columns[:2])
    with suppress(InputError):  # the results may lie in a database of their own
        if run.settings.get("hierarchy"):
            return _categories(database, run, run.settings["hierarchy"])
        if run.settings.get("table"):
            source = open_table(database, run.settings["table"], "--table")
            item = source.column(run.settings["item"], "--item")
            if category := find_column(source, "category", None, [item]):
                return _read_categories(database, source, item, category)
    return {}


def _read_categories(database: Database, source: Source, item: Column, category: Column) -> dict[str, str]:
    rows = database.rows(render("report/categories", relation=source.relation, item=item, category=category))
    return {row["item"]: row["category"] for row in rows}


def _changes(target: Target, run: Run, show: str, settings: ShownSettings) -> Changes | None:
    (compared,) = compare(target, DiffSettings(show=show, run=run.run_id, limit=MOST_CHANGES, schema=settings.schema))
    if compared.earlier is None:
        return None
    rows = compared.rows.to_pylist() if show == "rules" else compared.flows
    return Changes(compared.earlier, compared.counts, rows, list(compared.changed_settings))


def _shrunk(content: Content, divisor: int) -> Content:
    mined, votes = content.mined, content.votes
    if divisor == 1 or mined is None or votes is None:
        return content
    if len(votes.rows) > MOST_VOTES // divisor:
        votes = Votes(votes.rows[: MOST_VOTES // divisor], 0)
    mined = replace(mined, rules=mined.rules[: MOST_RULES // divisor])
    return replace(content, mined=mined, votes=votes, most_items=MOST_ITEMS // divisor)
