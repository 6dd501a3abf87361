"""`basket mine --by`: rules for each group of baskets, and those that differ between the groups."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from fractions import Fraction

from basket.db.database import Column, Database
from basket.db.quoting import Sql
from basket.db.templates import Query, all_rows, bracketed, render
from basket.db.work_tables import WorkTable
from basket.errors import InputError, SearchTooLargeError
from basket.groups.differences import find_differences
from basket.judging.settings import JudgeSettings
from basket.lines.lines import Lines
from basket.lines.source import Source
from basket.mining.baskets import Baskets, some_baskets
from basket.mining.mine import Mined, mine_baskets
from basket.runs.findings import Findings
from basket.runs.perform import Workspace
from basket.runs.runs import find_run, published_runs
from basket.settings import exact

log = logging.getLogger("basket")
progress = logging.getLogger("basket.progress")

MOST_GROUPS = 2_000
PROPOSED_LEAST_COUNT = 10  # a share that suits the whole may be a single basket of a small group
SEGMENT_PREFIX = "segment:"


@dataclass(frozen=True)
class Grouping:
    """What --by names: a column, or else a relation of customers with their segments."""

    column: Column | None = None
    members: Sql | None = None


@dataclass
class Group:
    name: str
    label: str
    baskets: int
    min_count: int = 0
    rules: int = 0


def find_grouping(workspace: Workspace, source: Source, by: str) -> Grouping:
    """A column wins over a segmentation of the same name."""
    if any(column.name.casefold() == by.casefold() for column in source.columns):
        return Grouping(column=source.column(by, "--by"))
    wants_segments = by == "segment" or by.startswith(SEGMENT_PREFIX)
    with workspace.earlier_results() as results:
        if results is not None and (wants_segments or published_runs(results, "segment", by)):
            names = sorted({run.name for run in published_runs(results, "segment")})
            if by == "segment" and len(names) > 1:
                raise InputError(f'There are several segmentations. Name one: --by "{SEGMENT_PREFIX}{names[0]}".')
            run = find_run(results, "segment", None if by == "segment" else by.removeprefix(SEGMENT_PREFIX))
            members = results.database.arrow(render("groups/segment_members", results=results, run=run))
            return Grouping(members=workspace.database.register("segment_members", members))
    if wants_segments:
        raise InputError(f"--by {by} needs a segmentation. Run basket segment first.")
    return Grouping(column=source.column(by, "--by"))


def read_groups(database: Database, lines: Lines, baskets: Baskets, grouping: Grouping, by: str) -> WorkTable:
    """The baskets that have a group, with its `group_id`."""
    basket_groups = database.materialize(render("groups/basket_groups", lines=lines, members=grouping.members))
    for row in database.rows(render("groups/split_basket", lines=lines, basket_groups=basket_groups)):
        raise InputError(
            f'--by {by}: basket {row["basket"]} has lines in both "{row["group_name"]}" and "{row["other_name"]}". '
            "A basket must lie in one group. To split such baskets, pass the column with a further --basket."
        )
    query = render("groups/group_baskets", lines=lines, baskets=baskets.table, basket_groups=basket_groups)
    return database.materialize(query, numbered=True)


def mine_groups(group_baskets: WorkTable, whole: Mined, settings: JudgeSettings, name: str) -> Findings:
    database, baskets = whole.search.database, whole.search.baskets
    groups = _list_groups(database, group_baskets, str(settings.by))
    group_rules = None
    for group_id, group in enumerate(groups, 1):
        progress.info("Group %d of %d", group_id, len(groups))
        group.min_count = _min_count(group, whole, settings)
        if group.baskets < group.min_count:
            continue
        with database.scope() as scope:
            own = render("groups/listed:baskets", group_baskets=group_baskets, group_id=group_id)
            mined = _mine_group(
                some_baskets(database, baskets, database.materialize(own, numbered=True)), group, whole, settings
            )
            group.min_count, group.rules = mined.search.min_count, mined.rules.count
            if group.rules:
                rules = mined.findings(name).tables["stored_rules"]
                rows = render("groups/listed:rules", group=group, rules=rules, labelled=baskets.labelled)
                group_rules = scope.keep(database.append(group_rules, rows))
    tables: dict[str, Query] = {"stored_group_rules": all_rows(group_rules)} if group_rules else {}
    compared: list[Query] = [bracketed(whole.findings(name).tables["stored_rules"])] if whole.rules.count else []
    compared += [group_rules] if group_rules else []
    differences = None
    if compared and len(groups) > 1:
        with database.hinted("joins_as_written"):
            grouped = replace(baskets, table=group_baskets)
            differences = find_differences(database, compared, len(groups), grouped, settings, name)
        tables["stored_group_differences"] = all_rows(differences)
    without_group = baskets.count - group_baskets.rows
    if without_group:
        log.warning("%s baskets are in no group of --by %s.", f"{without_group:,}", settings.by)
    summary = {"groups": [asdict(group) for group in groups], "differences": differences.rows if differences else 0}
    return Findings(summary | {"baskets_without_group": without_group}, tables)


def _list_groups(database: Database, group_baskets: WorkTable, by: str) -> list[Group]:
    found = database.rows(render("groups/listed:groups", group_baskets=group_baskets))
    if len(found) > MOST_GROUPS:
        raise InputError(
            f"--by {by} gives {len(found):,} groups; the limit is {MOST_GROUPS:,}. Group by a coarser column, "
            "which --query can compute, or by a segmentation."
        )
    found.sort(key=lambda row: row["group_id"])
    return [Group(row["group_name"], row["group_label"], row["baskets"]) for row in found]


def _min_count(group: Group, whole: Mined, settings: JudgeSettings) -> int:
    """--min-count is the same in each group; a support, given or proposed, is a share of the group."""
    if settings.min_count is not None:
        return settings.group_min_count or settings.min_count
    if settings.min_support is not None:
        share, least = exact(settings.min_support), 1
    else:
        share = Fraction(0 if settings.top_k else whole.search.min_count, whole.search.baskets.count)
        least = min(PROPOSED_LEAST_COUNT, whole.search.min_count)
    return max(math.ceil(share * group.baskets), settings.group_min_count or least)


def _mine_group(baskets: Baskets, group: Group, whole: Mined, settings: JudgeSettings) -> Mined:
    own = replace(settings, min_support=None, min_count=group.min_count, min_confidence=float(whole.confidence))
    try:
        with _without_notices():
            return mine_baskets(whole.search.database, baskets, own, whole.search.named)
    except SearchTooLargeError as error:
        if error.min_count is not None and settings.proposes_support and settings.group_min_count is None:
            group.min_count = max(error.min_count, group.min_count + 1)
            return _mine_group(baskets, group, whole, settings)
        remedy = f"Pass --group-min-count {error.min_count}" if error.min_count else "Lower --max-rhs"
        raise SearchTooLargeError(
            f'The group "{group.name}" has {group.baskets:,} baskets, and a count of {group.min_count:,} there '
            f"gives too large a search. {remedy}, or set --max-length.",
            min_count=error.min_count,
            max_length=error.max_length,
        ) from error


@contextmanager
def _without_notices() -> Iterator[None]:
    """The whole run has given its advice; a group would repeat it."""

    def refuse(_: logging.LogRecord) -> bool:
        return False

    log.addFilter(refuse)
    try:
        yield
    finally:
        log.removeFilter(refuse)
