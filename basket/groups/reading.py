"""`basket groups`: reads the rules of groups, and their differences."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from basket.db.connect import Target
from basket.errors import InputError, did_you_mean
from basket.groups.settings import GroupsSettings
from basket.runs.kinds import MINE
from basket.runs.reading import SIDES, Read, check_measure, open_run, read_sorted
from basket.runs.runs import Run
from basket.runs.summaries import MiningSummary

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger("basket")


def groups(target: Target, settings: GroupsSettings) -> pa.Table:
    with open_run(target, MINE, settings) as (results, run):
        if "groups" not in run.summary:
            raise InputError(f'"{run.name}" was mined without groups. Mine it again with --by.')
        view = results.table(f"group_{settings.show}_history")
        columns = results.database.columns(view)
        trusted = settings.show == "rules" and not settings.all and "group_verdicts" in run.summary
        default_sort = "evidence" if trusted or settings.show == "differences" else "lift"
        if trusted and "baskets_of_returning" in run.summary:  # earlier releases lack these figures
            default_sort = "extra_revenue" if "money" in run.summary else "extra_baskets"
        sort = check_measure("--sort", settings.sort or default_sort, columns)
        equal: dict[str, object] = {} if settings.group is None else {"group_name": _find_group(run, settings.group)}
        equal |= {"verdict": "top"} if trusted else {}
        read = Read(
            view,
            [c.name for c in columns],
            sort,
            SIDES,
            equal,
            ties=("group_name",),
            variants_last=trusted and not settings.sort,
        )
        found = read_sorted(results, run, settings, read)
    if trusted and not found.num_rows:
        log.warning("None of these groups' rules is trusted. --all shows them all, each with its verdict.")
    return found


def _find_group(run: Run[MiningSummary], wanted: str) -> str:
    groups = run.summary["groups"]
    names = {group["label"]: group["name"] for group in groups} | {group["name"]: group["name"] for group in groups}
    if wanted not in names:
        hint = did_you_mean(wanted, names) or " The view group_rules names them."
        raise InputError(f'"{run.name}" has no group "{wanted}".{hint}')
    return names[wanted]
