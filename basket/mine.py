"""`basket mine`: from order lines to published rules."""

from __future__ import annotations

from functools import partial

from basket.changes.recounts import earlier_itemsets, recount_lost
from basket.db.connect import Target
from basket.groups.grouping import Grouping, find_grouping, read_groups
from basket.groups.mining import mine_groups
from basket.items.scores import score_items
from basket.judging.money import value_rules
from basket.judging.settings import JudgeSettings
from basket.judging.shoppers import find_circumstances
from basket.judging.stored import judged_findings
from basket.judging.substitutes import find_substitutes
from basket.judging.verdicts import judge
from basket.lines.lines import Lines, open_lines
from basket.lines.personal import personal_attributes
from basket.lines.purchases import read_purchases
from basket.lines.reopen import line_findings
from basket.lines.source import open_source
from basket.mining.baskets import read_baskets, require_baskets
from basket.mining.focus import name_items
from basket.mining.mine import mine_baskets
from basket.mining.refresh.base import Counts
from basket.mining.refresh.refresh import Refresh
from basket.mining.visits import read_visits
from basket.recommend.habits import weigh_history
from basket.recommend.partners import find_partners
from basket.runs.findings import Findings
from basket.runs.perform import JobGuard, Workspace, perform
from basket.runs.publish import Outcome
from basket.runs.runs import Run
from basket.sequences.histories import follow_customers
from basket.sequences.next_rules import find_next_rules
from basket.sequences.repurchases import find_repurchases


def mine(target: Target, settings: JudgeSettings, job: JobGuard | None = None) -> Run:
    return perform(target, "mine", settings, partial(_mine, settings=settings), job)


def _mine(workspace: Workspace, settings: JudgeSettings) -> Outcome:
    database = workspace.database
    database.keep_order(False)
    with database.transaction():  # all that reads the lines sees one snapshot
        lines, grouping = _open_lines(workspace, settings)
        name, stored = settings.name or lines.source.name, settings.stored() | lines.roles.stored()
        # The hashes and the cache of a refresh are DuckDB's, so other engines make a full run.
        refresh = Refresh(workspace, settings, name, lines) if settings.refresh and database.is_embedded else None
        # The segments that --by names may have changed though the lines have not.
        if refresh and not grouping.members and (same := refresh.unchanged()):
            return Outcome(name, stored, same.summary, same.tables)
        baskets = refresh.baskets() if refresh else read_baskets(database, lines)
        require_baskets(lines, baskets)
        purchases = read_purchases(database, lines) if lines.is_priced else None
        visits = read_visits(database, lines, settings.controls) if settings.needs_visits else None
        personal = personal_attributes(database, lines)
        groups = read_groups(database, lines, baskets, grouping, settings.by) if settings.by else None
    with workspace.earlier_results() as results:
        earlier = earlier_itemsets(database, results, name)

    named = name_items(database, baskets, settings, must_exist=workspace.job is None)
    counts = refresh.counts(baskets, named, by_size=settings.examines) if refresh else Counts()
    mined = mine_baskets(database, baskets, settings, named, counts.known)
    circumstances = find_circumstances(database, visits, baskets)
    judged = judge(mined, settings, circumstances, counts.by_size)
    if refresh:
        refresh.save(judged.size_counts)
    money = value_rules(lines, purchases, mined, judged.verdicts, settings.examine) if purchases else None

    found = mined.findings(name) | judged_findings(name, lines, mined, judged, money)
    found |= find_substitutes(database, baskets, lines.catalogue, circumstances, settings, name)
    found |= score_items(database, baskets, circumstances, money) if settings.examines else Findings()
    found |= find_partners(mined, lines, visits)
    histories = follow_customers(database, baskets, visits) if settings.follows_customers else None
    found |= weigh_history(histories, found) | find_repurchases(histories)
    found |= find_next_rules(histories, settings.next_within, settings.significance, named)
    found |= recount_lost(database, earlier, mined)
    found |= mine_groups(lines, groups, mined, judged, circumstances, settings, name) if groups else Findings()
    found |= Findings({"personal_attributes": personal} if personal else {})
    found |= line_findings(lines, baskets.items) | Findings({"refresh": refresh.report} if refresh else {})
    return Outcome(name, stored, found.summary, found.tables)


def _open_lines(workspace: Workspace, settings: JudgeSettings) -> tuple[Lines, Grouping]:
    source = open_source(workspace.database, settings)
    grouping = Grouping() if settings.by is None else find_grouping(workspace, source, settings.by)
    required = [*(["customer"] if grouping.members else []), *settings.next_roles]
    extra = {"group_name": grouping.column} if grouping.column else {}
    extra |= {alias: source.column(name, "--control") for alias, name in settings.controls.items()}
    optional = ("label", "quantity", "price", "amount", "customer", "time", "store", "category")
    return open_lines(workspace.database, source, settings, optional=optional, required=required, extra=extra), grouping
