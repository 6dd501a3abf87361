"""--lhs, --rhs and --exclude: which items they name, and the baskets that --rhs narrows the search to."""

from __future__ import annotations

from dataclasses import replace

from basket.db.database import Database
from basket.db.templates import render, work
from basket.errors import InputError, did_you_mean
from basket.mining.apriori import Search
from basket.mining.baskets import Baskets, count_items
from basket.mining.covers import build_covers
from basket.mining.planner import global_layout
from basket.mining.settings import MineSettings


def name_items(database: Database, baskets: Baskets, settings: MineSettings, *, must_exist: bool) -> None:
    """Fill the work table `named`."""
    names = [(flag, str(name)) for flag in ("lhs", "rhs", "exclude") for name in getattr(settings, flag)]
    if not names:
        return
    database.run(render("mining/named_items", names=names, hierarchy=baskets.hierarchy))
    found = database.rows(render("mining/found_names"))
    for flag, name in names:
        if must_exist and baskets.count and {"name": name} not in found:
            items = database.rows(render("mining/item_names"))
            hint = did_you_mean(name, (known for item in items for known in item.values() if known))
            advice = " Pass a code or a label; with --hierarchy, a category; with --attribute, column=value."
            raise InputError(f'--{flag}: no basket has an item "{name}".{hint or advice}')


def baskets_with_rhs(database: Database, baskets: Baskets) -> Baskets:
    database.run(render("mining/rhs_baskets"))
    narrowed = replace(baskets, table=work("rhs_baskets"), items=work("rhs_items"))
    return replace(narrowed, lengths=count_items(database, narrowed)[0])


def recount_in(baskets: Baskets, narrow: Search) -> Search:
    """The itemsets that a search found in some of the baskets, with their counts in all of them."""
    database = narrow.database
    database.run(render("mining/known", size=1))
    if narrow.longest > 1:
        layout = global_layout(database.dialect.costs, baskets.count, baskets.entries)
        covers = build_covers(database, layout, baskets.table, work("level", 2), 2, shortest=2)
        for size in range(2, narrow.longest + 1):
            covers.count(work("level", size), size, parent=f"s{size}", key="id")
            database.run(render("mining/known", size=size))
    search = Search(database, baskets, narrow.settings, narrow.min_count, known=narrow.longest)
    search.find_pairs()
    while search.find_next_level():
        pass
    search.cut_short = narrow.cut_short
    return search
