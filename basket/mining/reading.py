"""`basket itemsets`: reads the frequent itemsets of a run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basket.db.connect import Target
from basket.mining.settings import ITEMSET_KINDS, ItemsetsSettings
from basket.runs.kinds import MINE
from basket.runs.reading import Read, check_measure, open_run, read_sorted, whole_run_view

if TYPE_CHECKING:
    import pyarrow as pa


def itemsets(target: Target, settings: ItemsetsSettings) -> pa.Table:
    with open_run(target, MINE, settings) as (results, run):
        view = whole_run_view(results, run, "itemset_kinds") if settings.only else results.table("itemsets_history")
        equal: dict[str, object] = {ITEMSET_KINDS[settings.only]: True} if settings.only else {}
        columns = results.database.columns(view)
        sort = check_measure("--sort", settings.sort, columns)
        return read_sorted(results, run, settings, Read(view, [c.name for c in columns], sort, ("items",), equal))
