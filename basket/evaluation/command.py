"""`basket evaluate`: mine the earlier baskets, and test the rules and recommendations on the later ones."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from basket.db.connect import Target
from basket.db.templates import render
from basket.evaluation.held_out import check_rules, hit_rates
from basket.evaluation.settings import EvaluateSettings
from basket.evaluation.split import split_baskets
from basket.lines.lines import open_lines
from basket.lines.purchases import purchase_roles
from basket.lines.reopen import reopen
from basket.lines.source import open_source
from basket.mining.baskets import read_baskets
from basket.mining.focus import name_items
from basket.mining.mine import mine_baskets
from basket.mining.settings import MineSettings
from basket.recommend.partners import find_partners
from basket.runs.perform import Workspace, perform
from basket.runs.publish import Outcome
from basket.runs.runs import Run, find_run, open_results
from basket.settings import HOW_TO_RUN

_NOT_INHERITED = {*HOW_TO_RUN, *EvaluateSettings.unused}


def evaluate(target: Target, settings: EvaluateSettings) -> Run:
    """Publishes a run of kind evaluate; the published rules stay as they are."""
    if settings.segments:
        from basket.evaluation.segments import evaluate_segments  # loads NumPy and SciPy

        return evaluate_segments(target, settings)
    full = _inherited(target, settings) if settings.inherits else settings
    return perform(target, "evaluate", full, partial(_evaluate, settings=full, inherited=settings.inherits))


def _inherited(target: Target, settings: EvaluateSettings) -> EvaluateSettings:
    with open_results(target if settings.results is None else settings.results, settings.schema) as results:
        run = find_run(results, "mine", settings.name)
        earlier: dict[str, Any] = run.settings | reopen(results, run) | {"name": run.name}
    if not settings.proposes_support:
        earlier |= {"min_support": None, "min_count": None, "top_k": None}
    left_out = MineSettings.options().keys() - settings.given
    return replace(settings, **{name: earlier[name] for name in left_out & earlier.keys() - _NOT_INHERITED})


def _evaluate(workspace: Workspace, settings: EvaluateSettings, *, inherited: bool) -> Outcome:
    database = workspace.database
    database.keep_order(False)
    with database.transaction():
        source = open_source(database, settings)
        optional = ("label", "time", *purchase_roles(source, settings))
        lines = open_lines(database, source, settings, optional=optional, strict=["time"])
        split = split_baskets(database, lines, settings.holdout, settings.seed)
        test = read_baskets(database, split.side(lines, held_out=True))
        training = read_baskets(database, split.side(lines, held_out=False))
    name = settings.name or source.name
    test_items = database.materialize(render("evaluation/test_items", lines=lines, test=test, seed=settings.seed))
    # An item that the published run names may occur in the held-out baskets alone.
    mined = mine_baskets(
        database, training, settings, name_items(database, training, settings, must_exist=not inherited)
    )
    checked = check_rules(mined, name, test_items, test.count)
    summary = {
        **split.summary,
        "test_baskets": test.count,
        **{part: mined.summary[part] for part in ("baskets", "min_count", "min_confidence", "rules")},
        **hit_rates(database, (mined.findings(name) | find_partners(mined, name)).tables, test_items, settings.top),
        **checked.summary,
    }
    return Outcome(name, settings.stored() | lines.roles.stored(), summary, checked.tables)
