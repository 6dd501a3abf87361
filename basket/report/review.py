"""Reads the part of a review of categories that a report shows."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from basket.api_snapshot import Snapshot
from basket.report.words import Row
from basket.review.wording import category_name
from basket.runs.kinds import REVIEW
from basket.runs.runs import Run
from basket.runs.summaries import ReviewSummary

MOST_CATEGORIES = 8
MOST_ROWS = 10  # of each table
ITEM_COLUMNS = ("item", "to_item", "replacement", "complement")


@dataclass(frozen=True)
class Branch:
    name: str
    products: list[Row]  # the best-seller first
    is_main: bool


@dataclass(frozen=True)
class ReviewedCategory:
    size: Row
    partners: list[Row]
    switching: list[Row]
    tree: list[Row]
    candidates: list[Row]
    run: Run[ReviewSummary]  # that reviewed it, or if that is pruned, the current one
    has_all_names: bool = True  # of its branches, after screening

    @property
    def name(self) -> str:
        return str(self.size["category"])

    @property
    def best_partners(self) -> list[Row]:
        """Each other category once, by its best row, as its types repeat it."""
        best: dict[str, Row] = {}
        for row in self.partners:
            best.setdefault(row["partner_category"] or row["partner"], row)
        named = (row | {"partner": category_name(row["partner"], row["partner_level"])} for row in best.values())
        return list(named)[:MOST_ROWS]

    @property
    def flows(self) -> list[list[Row]]:
        return _grouped(self.switching, "item")

    @property
    def branches(self) -> list[Branch]:
        """Each main branch, and then its own."""
        branches = []
        for main in _grouped(self.tree, "branch"):
            branches.append(Branch(main[0]["branch_name"], main, is_main=True))
            branches += [Branch(own[0]["sub_branch_name"], own, is_main=False) for own in _grouped(main, "sub_branch")]
        return branches

    @property
    def codes(self) -> set[str]:
        rows = (*self.switching, *self.tree, *self.candidates)
        return {row[column] for row in rows for column in ITEM_COLUMNS if row.get(column) is not None}


def read_review(results: Snapshot, name: str) -> list[ReviewedCategory]:
    """From the current review of that name, which also holds the categories of earlier ones."""
    runs = {run.run_id: run for run in results.runs(REVIEW) if run.name == name}
    if not runs:
        return []
    run = runs[max(runs)]

    def read(part: str, **values: object) -> list[Row]:
        return results.rows(f"report/review:{part}", run, **values)

    return [
        ReviewedCategory(
            size,
            read("partners", category=size["category"]),
            read("switching", category=size["category"], most=MOST_ROWS),
            read("tree", category=size["category"]),
            read("candidates", category=size["category"], most=MOST_ROWS),
            runs.get(size["reviewed_in"], run),
        )
        for size in read("categories", most=MOST_CATEGORIES)
    ]


def _grouped(rows: list[Row], column: str) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        if row[column] is not None:
            groups[row[column]].append(row)
    return list(groups.values())
