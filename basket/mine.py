"""`basket mine`: from order lines to published rules."""

from __future__ import annotations

from typing import Any

from basket.changes.recounts import earlier_itemsets, recount_lost
from basket.db.connect import Target
from basket.db.templates import Query, all_rows, render, work
from basket.groups.mining import Grouping, find_grouping, mine_groups, read_groups
from basket.judging.money import MONEY_ROLES, has_money, read_sales, value_rules
from basket.judging.settings import JudgeSettings
from basket.judging.substitutes import find_substitutes
from basket.judging.verdicts import Judged, judge, search_sizes
from basket.lines.lines import Lines, open_lines
from basket.lines.roles import find_roles
from basket.lines.source import open_source
from basket.mining.baskets import read_baskets
from basket.mining.mine import Mined, mine_baskets
from basket.mining.refresh.miner import Miner, miner_for
from basket.recommend.partners import partner_tables
from basket.runs.perform import JobGuard, Workspace, perform
from basket.runs.publish import Outcome
from basket.runs.runs import Run


def mine(target: Target, settings: JudgeSettings, job: JobGuard | None = None) -> Run:
    """Plain `MineSettings` are judged by the defaults."""
    full = JudgeSettings.of(settings)
    return perform(target, "mine", full, lambda workspace: _mine(workspace, full), job)


def _mine(workspace: Workspace, settings: JudgeSettings) -> Outcome:
    database = workspace.database
    database.keep_order(False)
    with database.transaction():
        source = open_source(database, settings)
        grouping = Grouping() if settings.by is None else find_grouping(workspace, source, settings.by)
        optional = ("label", "quantity", *(MONEY_ROLES if has_money(source, settings) else ()))
        roles = find_roles(source, settings, optional=optional, required=["customer"] if grouping.members else [])
        extra = {"group_name": grouping.column} if grouping.column else {}
        lines = open_lines(database, source, roles, settings, extra)
        name = settings.name or source.name
        miner = miner_for(workspace, settings, name)
        # The segments that --by names may have changed though the lines have not.
        if not grouping.members and (same := miner.unchanged(lines)):
            return Outcome(name, settings.stored() | roles.stored(), same.summary, same.tables)
        baskets = miner.read(lines)
        if _is_priced(lines):
            read_sales(database, lines)
        groups = [] if settings.by is None else read_groups(database, lines, grouping, settings.by)

    with workspace.earlier_results() as results:
        earlier = earlier_itemsets(database, results, name)
    mined = miner.mine(baskets)
    partners = partner_tables(mined, name)
    with database.hinted("joins_as_written"):
        tables, summary = _judge(miner, lines, mined, name)
    tables = mined.stored_tables(name) | tables | partners | recount_lost(database, earlier, mined)
    if settings.by is not None:

        def mine_group(own_lines: Lines, own: JudgeSettings) -> Mined:
            return mine_baskets(database, read_baskets(database, own_lines), own, whole=False)

        tables, of_groups = mine_groups(database, lines, groups, mined, tables, settings, name, mine_group)
        summary |= of_groups
    return Outcome(name, settings.stored() | roles.stored(), mined.summary | summary, tables)


def _is_priced(lines: Lines) -> bool:
    return bool(lines.roles.price or lines.roles.amount)


def _judge(miner: Miner, lines: Lines, mined: Mined, name: str) -> tuple[dict[str, Query], dict[str, Any]]:
    """The stored tables that judging adds to a run, and its part of the summary."""
    database, settings = miner.database, miner.settings
    tables: dict[str, Query] = {}
    summary: dict[str, Any] = {"log_tests": search_sizes(mined)}
    baskets = mined.search.baskets
    judged = Judged({}, 0)
    if settings.examine != "none":
        judged = judge(database, mined, settings, summary["log_tests"], miner.count_by_size)
        summary |= {"verdicts": judged.verdicts, "examined": judged.examined}
    if _is_priced(lines):
        summary["money"] = value_rules(database, lines, mined, judged)
        if mined.rules.count:
            tables["stored_rhs_values"] = render("judging/stored_rhs_values")
    if judged.examined:
        values = {"name": name, "baskets": baskets.count, "priced": _is_priced(lines)}
        tables["stored_verdicts"] = render("judging/stored_verdicts", **values)
    if settings.substitutes:
        summary["substitutes"] = find_substitutes(database, baskets, settings, name)
        tables["stored_substitutes"] = all_rows(work("substitutes"))
    return tables, summary
