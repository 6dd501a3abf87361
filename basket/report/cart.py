"""Reads the votes that the page adds up for a cart."""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.templates import render
from basket.recommend.ranking import Recommender
from basket.report.words import Row
from basket.runs.runs import Run
from basket.runs.schema import Results

MOST_PARTNERS = 120_000  # room for a supermarket's, beside the rules


@dataclass(frozen=True)
class Votes:
    rows: list[Row]
    exact_up_to: int | None  # the longest cart that ranks as in basket recommend; None for any


def read_votes(results: Results, run: Run, most: int) -> Votes:
    """Where there are too many, the longest left sides go: only long carts have a use for them."""
    items, rules = (
        render(f"recommend/stored_{part}", results=results.tables, run_id=run.run_id) for part in ("items", "rules")
    )
    lengths = results.database.rows(render("report/side_lengths", rules=rules))
    if not lengths:
        return Votes([], None)
    most += min(
        results.database.value(render("recommend/listed:partners", results=results.tables, run_id=run.run_id)),
        MOST_PARTNERS,
    )
    too_long = next((row["length"] for row in lengths if row["rules"] > most), None)
    exact_up_to = None if too_long is None else too_long - 1
    longest = lengths[-1]["length"] if exact_up_to is None else max(exact_up_to, lengths[0]["length"])
    recommender = Recommender(items, rules)
    rows = results.database.rows(render("report/votes", recommender=recommender, longest=longest, most=most))
    return Votes(rows, exact_up_to)
