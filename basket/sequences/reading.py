"""`basket rules --next`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basket.db.connect import Target
from basket.db.templates import render
from basket.errors import InputError
from basket.runs.kinds import MINE
from basket.runs.reading import SIDES, Read, check_measure, open_run, read_sorted
from basket.runs.settings import ReadSettings

if TYPE_CHECKING:
    import pyarrow as pa


def next_rules(target: Target, settings: ReadSettings, sort: str | None) -> pa.Table:
    with open_run(target, MINE, settings) as (results, run):
        if "next_rules" not in run.summary:
            raise InputError(f'"{run.name}" was mined without --next. Mine it again with --next "30 days".')
        view = results.table("next_rules_history")
        columns = results.database.columns(view)
        measure = check_measure("--sort", sort or "extra_customers", columns)
        listed = render("sequences/listed", view=view)
        read = Read(listed, [column.name for column in columns], measure, SIDES, ascending=measure == "median_days")
        return read_sorted(results, run, settings, read)
