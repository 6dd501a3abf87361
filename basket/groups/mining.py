"""`basket mine --by`: judged rules for each group of baskets, and those that differ between the groups."""

from __future__ import annotations

import logging
import math
from fractions import Fraction
from typing import Any

from basket.db.templates import Query, all_rows, bracketed, render
from basket.errors import InputError
from basket.groups.differences import find_differences
from basket.groups.search import Floor, search_groups
from basket.judging.settings import JudgeSettings
from basket.judging.shoppers import Circumstances
from basket.judging.verdicts import FEW_RULES, Judged, judge
from basket.lines.lines import Lines
from basket.mining.baskets import Baskets
from basket.mining.mine import Mined
from basket.mining.thresholds import TELLING_COUNT
from basket.runs.findings import Findings
from basket.settings import exact

log = logging.getLogger("basket")
progress = logging.getLogger("basket.progress")

MOST_GROUPS = 2_000


def mine_groups(
    lines: Lines,
    grouped: Baskets,
    whole: Mined,
    whole_judged: Judged,
    found: Circumstances | None,
    settings: JudgeSettings,
    name: str,
) -> Findings:
    database = whole.search.database
    listed = database.materialize(render("groups/listed:groups", group_baskets=grouped.table))
    if listed.rows > MOST_GROUPS:
        raise InputError(
            f"--by {settings.by} gives {listed.rows:,} groups; the limit is {MOST_GROUPS:,}. Group by a coarser "
            "column, which --query can compute, or by a segmentation."
        )
    groups = {row["group_id"]: _describe(row, whole, settings) for row in database.rows(all_rows(listed))}
    floors = [
        Floor(id, g["baskets"], g["min_count"]) for id, g in sorted(groups.items()) if g["baskets"] >= g["min_count"]
    ]
    tables: dict[str, Query] = {}
    compared = _worth_comparing(whole, whole_judged, whole.findings(name).tables.get("stored_rules"))
    summary: dict[str, Any] = {"small_groups": len(groups) - len(floors), "differences": 0}
    with database.hinted("joins_as_written"):
        if floors:
            progress.info("Mining %s groups", f"{len(floors):,}")
            mined = search_groups(whole, grouped, lines.basket_key, floors)
            judged = judge(mined, settings, found)
            for row in database.rows(render("groups/rules:counts", mined=mined)):
                groups[row.pop("group_id")] |= row
            if "verdicts" in judged.summary:
                summary["group_verdicts"] = judged.summary["verdicts"]
            if mined.rules.count:
                values = {"groups": listed, "verdicts": judged.verdicts, "judged": "verdicts" in judged.summary}
                tables["stored_group_rules"] = render("groups/rules:stored", name=name, mined=mined, **values)
            compared += _worth_comparing(mined, judged, tables.get("stored_group_rules"))
        if compared and len(groups) > 1:
            differences = find_differences(database, compared, listed, grouped, found, settings, name)
            if differences:
                tables["stored_group_differences"], summary["differences"] = all_rows(differences), differences.rows
    without_group = whole.search.baskets.count - grouped.table.rows
    if without_group:
        log.warning("%s baskets are in no group of --by %s.", f"{without_group:,}", settings.by)
    summary |= {"groups": [groups[id] for id in sorted(groups)], "baskets_without_group": without_group}
    return Findings(summary, tables)


def _describe(row: dict[str, Any], whole: Mined, settings: JudgeSettings) -> dict[str, Any]:
    """--min-count is the same in each group; a support, given or proposed, is a share of the group."""
    if settings.min_support is not None:
        share = exact(settings.min_support)
    else:
        share = Fraction(whole.search.min_count if settings.proposes_support else 0, whole.search.baskets.count)
    least = settings.group_min_count or settings.min_count or TELLING_COUNT
    min_count = max(math.ceil(share * row["baskets"]), least)
    return {
        "name": row["group_name"],
        "label": row["group_label"],
        "baskets": row["baskets"],
        "min_count": min_count,
        "rules": 0,
    }


def _worth_comparing(mined: Mined, judged: Judged, rules: Query | None) -> list[Query]:
    """The trusted rules; or all, where they are few or were not judged."""
    if rules is None:
        return []
    if mined.rules.count <= FEW_RULES or "verdicts" not in judged.summary:
        return [bracketed(rules)]
    return [render("groups/rules:trusted", verdicts=judged.verdicts)] if judged.verdicts else []
