"""The last test of a rule: one customer, one vote, against the chance in that store and season."""

from __future__ import annotations

from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.judging.shoppers import Circumstances, find_holders, find_shoppers, fit_chances
from basket.mining.apriori import Search


def count_votes(search: Search, found: Circumstances, examined: WorkTable, size_tests: WorkTable) -> WorkTable | None:
    """(rule, customers, by_customer, by_control), the last two as ln p; None if no rule has come this far."""
    database, baskets = search.database, search.baskets
    shoppers = find_shoppers(database, baskets, found, found.controls())
    about_controls = None
    if search.settings.attribute and shoppers.controls:
        about_controls = database.materialize(
            render("judging/votes/about_controls", baskets=baskets, shoppers=shoppers)
        )
    values = {"size_tests": size_tests, "examined": examined, "about_controls": about_controls}
    ballots = database.materialize(render("judging/votes/ballots:ballots", **values))
    if not ballots.rows:
        return None
    itemsets = database.materialize(render("judging/votes/ballots:itemsets", search=search, ballots=ballots))
    holders = find_holders(database, baskets, shoppers, itemsets)
    models = database.materialize(render("judging/votes/ballots:models", ballots=ballots))
    chances = fit_chances(database, shoppers, holders, models)
    return database.materialize(
        render("judging/votes/votes", ballots=ballots, holders=holders, shoppers=shoppers, chances=chances)
    )
