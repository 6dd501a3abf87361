"""`basket items`: read the scorecard."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from basket.db.connect import Target
from basket.errors import InputError
from basket.items.settings import ItemsSettings
from basket.runs.kinds import MINE
from basket.runs.reading import Read, check_measure, open_run, read_sorted, whole_run_view
from basket.runs.summaries import was_judged

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger("basket")

# The extremes of these belong to items that were sold once or twice.
_AVERAGES = ("repeat_rate", "rest_value", "usual_rest_value", "rest_ratio")
# What a run must have had for each figure.
_NEEDS = {
    "repeat_rate": "--customer and --time",
    **dict.fromkeys(("customers", "customer_share"), "--customer"),
    **dict.fromkeys(
        ("revenue", "rest_value", "usual_rest_value", "rest_ratio", "partner_revenue"), "--price or --amount"
    ),
    "partners": "its rules judged",
}


def items(target: Target, settings: ItemsSettings) -> pa.Table:
    with open_run(target, MINE, settings) as (results, run):
        view = whole_run_view(results, run, "item_scores")
        columns = results.database.columns(view)
        judged = was_judged(run.summary)
        if settings.sort is None:
            sort = "partner_revenue" if judged and "money" in run.summary else "count"
        else:
            sort = check_measure("--sort", settings.sort, columns)
        least = run.summary["min_count"] if sort in _AVERAGES else 0
        read = Read(view, [column.name for column in columns], sort, ("item",), lists=False, least_count=least)
        found = read_sorted(results, run, settings, read)
        if settings.sort and not settings.item and 0 < found.num_rows == found[sort].null_count:
            remedy = f"with {_NEEDS[sort]}" + ("" if judged else ", and without --examine none")
            raise InputError(f'No item of "{run.name}" has a figure for {sort}. Mine it again {remedy}.')
        if not judged:
            log.warning('"%s" was mined with --examine none, which also leaves out most of the scorecard.', run.name)
        return found
