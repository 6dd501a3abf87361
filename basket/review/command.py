"""`basket review`: from order lines to the published review of some categories."""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import partial
from typing import cast

from basket.db.connect import Target, file_of, open_source_database
from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.judging.given.lines import open_judged_lines, settings_as_run
from basket.judging.money import value_rules
from basket.judging.shoppers import Covariates, control_notices, controls_summary, find_covariates
from basket.lines.added_items import Hierarchy
from basket.lines.fees import Fees, find_fees, report_fees
from basket.lines.inspection import only_table_of_lines
from basket.lines.lines import Lines
from basket.lines.promotions import Promotions, read_promotions
from basket.lines.reading import Reading
from basket.lines.reopen import frame_tables
from basket.lines.source import open_source
from basket.lines.tables import mentions
from basket.mining.baskets import Baskets, require_baskets, sized_without
from basket.mining.invoices import Purchases
from basket.mining.itemsets import Itemsets
from basket.mining.rules import Rules
from basket.mining.shopping import read_shopping
from basket.mining.visits import Visits
from basket.review.assortment import find_switching, weigh_assortment
from basket.review.categories import Categories, find_categories, with_level
from basket.review.earlier import keep_other_categories
from basket.review.pairs import Contents
from basket.review.partners import find_partners
from basket.review.sales import read_sales, size_and_reach
from basket.review.settings import ReviewSettings
from basket.review.traits import read_traits, trait_columns
from basket.review.tree import grow_trees
from basket.runs.kinds import MINE, REVIEW
from basket.runs.perform import JobGuard, Workspace, perform
from basket.runs.publish import Outcome
from basket.runs.runs import NoResultsError, Run, open_results, published_runs
from basket.runs.schema import Results
from basket.runs.summaries import LinesSummary, ReviewSummary

log = logging.getLogger("basket")

_LEVEL = "given_level"  # the column of --level among the lines


@dataclass(frozen=True)
class _Shop:
    """All that a review reads from the lines. It does so in one transaction, so that all of it sees one snapshot."""

    lines: Lines
    baskets: Baskets
    purchases: Purchases | None
    fees: Fees
    visits: Visits | None
    categories: Categories
    promotions: Promotions | None
    traits: Query


def review(target: Target, settings: ReviewSettings, job: JobGuard | None = None) -> Run[ReviewSummary]:
    if settings.table is None and settings.query is None:
        settings = _with_lines(target, settings)
    return perform(target, REVIEW, settings, partial(_review, settings=settings), job)


def _review(workspace: Workspace, settings: ReviewSettings) -> Outcome[ReviewSummary]:
    database, significance = workspace.database, settings.significance
    database.keep_order(False)
    with database.transaction():
        shop = _read_shop(database, settings)
    lines, categories = shop.lines, shop.categories
    contents = _contents(database, lines, shop.baskets, shop.purchases)

    covariates = find_covariates(database, shop.visits, contents.baskets, shop.promotions)
    partners, tests = find_partners(database, lines, contents, categories, covariates, significance)
    sales = read_sales(database, contents, categories, shop.visits, shop.promotions)
    switching = find_switching(database, lines, contents, categories, sales, covariates, significance)
    assortment = weigh_assortment(
        database, lines, contents, shop.fees, categories, sales, switching, covariates, significance
    )
    trees = grow_trees(database, categories, sales, shop.traits)

    tables = frame_tables(lines) | {
        "stored_category_reviews": size_and_reach(contents, categories, sales, trees.agreement),
        "stored_switching": render("review/assortment:stored_switching", categories=categories, switching=switching),
        "stored_assortment": all_rows(assortment),
        "stored_product_tree": trees.stored,
    }
    if partners:
        tables["stored_category_partners"] = all_rows(partners)
    totals = database.row(render("review/assortment:totals", assortment=assortment))
    controls = controls_summary(covariates)
    summary: ReviewSummary = {
        "lines": lines.reading.lines,
        "left_out": contents.baskets.left_out,
        "reading": asdict(lines.reading),
        "baskets": contents.baskets.count,
        "level": categories.level,
        "categories": len(categories.reviewed),
        "reviewed": list(categories.reviewed),
        "products": totals["products"],
        "pairs_tested": tests,
        "partners": partners.rows if partners else 0,
        "candidates": totals["candidates"],
        "fees": shop.fees.codes,
        "controlled": controls["controlled"],
        "uncontrolled": controls["uncontrolled"],
        "notices": _notices(lines, covariates, totals["small_sellers"]),
    }
    for notice in summary["notices"]:
        log.warning("%s", notice)
    name, stored = settings.name or lines.source.name, settings.stored() | lines.roles.stored()
    keep_earlier = partial(keep_other_categories, whole_level=None if settings.category else categories.level)
    return Outcome(name, stored, summary, tables, keep_earlier)


def _read_shop(database: Database, settings: ReviewSettings) -> _Shop:
    of_products = replace(settings, level=None)  # to the lines, a level would take the place of the products
    source = open_source(database, of_products)
    columns = trait_columns(source)
    level = source.find(settings.level) if settings.level else None
    lines, promoted = open_judged_lines(database, source, of_products, columns | ({_LEVEL: level} if level else {}))
    lines = replace(lines, hierarchy=None)  # its catalogue is all that is needed
    shopping = read_shopping(database, lines, settings.controls, with_money=True)
    require_baskets(lines, baskets := shopping.baskets)
    fees = find_fees(database, lines, baskets.codes.table)
    report_fees(fees)
    baskets = sized_without(database, baskets, fees.codes)
    placed = with_level(database, lines, settings.level, _LEVEL) if settings.level and level else lines
    categories = find_categories(database, placed, baskets, fees, settings)
    promotions = read_promotions(database, _with_categories(database, lines, baskets, categories), promoted)
    traits = read_traits(database, lines, columns)
    return _Shop(lines, baskets, shopping.purchases, fees, shopping.visits, categories, promotions, traits)


def _with_categories(database: Database, lines: Lines, baskets: Baskets, categories: Categories) -> Lines:
    """With the categories as their hierarchy, the promotions also say when each of those was promoted."""
    placed = database.materialize(render("review/categories:of_products", categories=categories, items=baskets.items))
    return replace(lines, hierarchy=Hierarchy(placed, placed, placed), fold_case=False)


def _contents(database: Database, lines: Lines, baskets: Baskets, purchases: Purchases | None) -> Contents:
    no_rules = Rules(None, Itemsets(baskets, 1), 0, Fraction(0), 1)
    values = value_rules(database, lines, purchases, no_rules, every_item=True).net_values if purchases else None
    entries = values or database.materialize(render("review/pairs:entries", baskets=baskets))
    return Contents(baskets, entries, is_priced=values is not None)


def _notices(lines: Lines, covariates: Covariates | None, small_sellers: int) -> list[str]:
    notices = control_notices(covariates)
    if not (covariates and covariates.has_customers):
        notices.append(
            "The lines name no customers, so there are no buyers, replacements, tree or candidates to delist. "
            "Name their column with --customer."
        )
    if not lines.is_priced:
        notices.append("The lines have no prices, so baskets stand in for revenue. Pass --price or --amount.")
    if small_sellers and not lines.roles.time:
        notices.append("The lines have no times, so a new or stopped product may pass for a small seller. Pass --time.")
    return notices


def _with_lines(target: Target, settings: ReviewSettings) -> ReviewSettings:
    """Those of the last run of basket mine or basket review; failing that, the only table that holds order lines."""
    stored_in = target if settings.results is None else settings.results
    if (file := file_of(stored_in)) is None or file.exists():
        with suppress(NoResultsError), open_results(stored_in, settings.schema) as results:
            return _as_run(results, _last_run(results, settings.name), settings)
    with open_source_database(target, "read") as database:
        return replace(settings, table=only_table_of_lines(database))


def _last_run(results: Results, name: str | None) -> Run:
    runs = [*published_runs(results, MINE, current=True), *published_runs(results, REVIEW, current=True)]
    if not (runs := [run for run in runs if run.name == name] or runs):
        raise NoResultsError("No run names the order lines.")
    return max(runs, key=lambda run: run.run_id)


def _free_name(results: Results, name: str) -> str:
    """A job's review is the job's alone to replace, so another one goes beside it."""
    of_jobs = {run.name for run in published_runs(results, REVIEW, current=True) if run.job}
    while name in of_jobs:
        name += "_ad_hoc"
    return name


def _as_run(results: Results, run: Run, settings: ReviewSettings) -> ReviewSettings:
    """But on whole baskets: the run's level is not taken over, and nor is a condition that picks categories."""
    name = settings.name or _free_name(results, run.name)
    as_run = replace(settings_as_run(results, run, settings), name=name, level=settings.level)
    where = None if "where" in settings.given else as_run.where
    reading = cast(LinesSummary, run.summary).get("reading")
    uses = Reading.from_stored(reading).columns if reading else {}
    if where and any(mentions(where, column) for column, use in uses.items() if use in ("category", "level")):
        log.warning("The lines are read as in run %d, but without its --where, which shrinks the baskets.", run.run_id)
        return replace(as_run, where=None)
    limited = f', with its --where "{where}". Pass --table to read all of them' if where else ""
    log.info("The lines are read as in run %d%s.", run.run_id, limited)
    return as_run
