"""What is shown to be bought together: the pairs that a reason may cite, and the items for each product's page."""

from __future__ import annotations

import logging
import math
from dataclasses import replace

from basket.db.database import Database
from basket.db.templates import Template, all_rows, render
from basket.db.work_tables import WorkTable
from basket.judging.variants import find_variants
from basket.judging.verdicts import LEAST_T, Verdicts
from basket.lines.lines import Lines
from basket.mining.baskets import Baskets
from basket.mining.rules import Rules
from basket.mining.visits import Visits
from basket.recommend.partners import Partners
from basket.runs.findings import Findings

progress = logging.getLogger("basket.progress")

LEVELS = 2  # of the catalogue, from the narrowest: a type, and then a category
BORROWED = 3  # partners that a product takes from its category
MOST_PAIRS = 10_000_000  # of products, in the latest baskets, from which the partners of categories are learnt
REGULAR_VISITS = 5  # with fewer, a customer's own taste cannot be told
# Where the lift of two categories would put two of their products in so many baskets, those must show it themselves.
MOST_EXPECTED = 20


def find_related(
    database: Database,
    lines: Lines,
    rules: Rules,
    verdicts: Verdicts | None,
    partners: Partners,
    visits: Visits | None,
) -> Findings:
    """All that recommending stores, the partners too. `verdicts` is None unless the rules were judged."""
    baskets, judged = rules.baskets, None
    if verdicts and rules.relation:
        values = {"rules": rules.relation, "items": baskets.items, "verdicts": verdicts.table}
        judged = database.materialize(render("recommend/related/judged_pairs", **values))
    if judged and partners.rules:
        heeded = render("recommend/related/heeded", partners=partners.rules, judged=judged)
        partners = replace(partners, rules=database.materialize(heeded))
    if not (judged or partners.rules):
        return partners.findings()
    progress.info("Finding each product's related items")
    with database.scope() as scope:
        query = render(
            "recommend/related/own", partners=partners.rules, judged=judged, stopped=partners.stopped, baskets=baskets
        )
        own = database.materialize(query)
        variants = find_variants(database, lines, baskets, own)
        borrowed = None
        if partners.rules and lines.catalogue and lines.catalogue.rows:
            borrowed = _from_categories(database, lines.catalogue, baskets, visits, partners, judged)
        query = render("recommend/related/stored", own=own, variants=variants, borrowed=borrowed)
        related = scope.keep(database.materialize(query))
    return partners.findings() | Findings(tables={"stored_related_items": all_rows(related)})


def _from_categories(
    database: Database,
    catalogue: WorkTable,
    baskets: Baskets,
    visits: Visits | None,
    partners: Partners,
    judged: WorkTable | None,
) -> WorkTable:
    def query(macro: str, **values: object) -> Template:
        return render(f"recommend/related/categories:{macro}", **values)

    def step(macro: str, **values: object) -> WorkTable:
        return database.materialize(query(macro, **values))

    all_pairs = database.row(render("mining/statistics:products", baskets=baskets.table))["pairs"]
    most = math.ceil(baskets.count * min(1, MOST_PAIRS / max(all_pairs, 1)))
    members = step("members", catalogue=catalogue, items=baskets.items, excluded=partners.excluded, levels=LEVELS)
    with database.hinted("joins_as_written"):
        latest = step("latest", baskets=baskets, visits=visits, most=most, regular=REGULAR_VISITS)
        sales, of_categories = step("sales", baskets=baskets, latest=latest), None
        for depth in range(1, LEVELS + 1):
            entries = step("entries", sales=sales, members=members, depth=depth)
            together = database.materialize_shares(query("together", entries=entries), min(all_pairs, MOST_PAIRS))
            pairs = step("pairs", together=together, entries=entries, baskets=latest.rows)
            strongest = query("partners", pairs=pairs, entries=entries, least_t=LEAST_T, most=BORROWED)
            of_categories = database.append(of_categories, strongest)
    values = {"members": members, "sales": sales, "judged": judged, "most_expected": MOST_EXPECTED}
    return step("borrowed", partners=of_categories, stopped=partners.stopped, baskets=baskets.count, **values)
