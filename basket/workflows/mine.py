"""`basket mine`: from order lines to published rules."""

from __future__ import annotations

from basket.db.connect import Target
from basket.mining.baskets import read_baskets
from basket.mining.mine import mine_baskets
from basket.mining.settings import MineSettings
from basket.results.publish import Outcome
from basket.results.runs import Run
from basket.sources.lines import open_lines
from basket.sources.roles import find_roles
from basket.sources.source import open_source
from basket.workflows.run import Workspace, perform


def mine(target: Target, settings: MineSettings) -> Run:
    return perform(target, "mine", settings, lambda workspace: _mine(workspace, settings))


def _mine(workspace: Workspace, settings: MineSettings) -> Outcome:
    database = workspace.database
    database.configure(preserve_insertion_order=False)
    with database.transaction():
        source = open_source(database, settings)
        roles = find_roles(source, settings, optional=("label", "quantity"))
        baskets = read_baskets(database, open_lines(database, source, roles, settings))
    mined = mine_baskets(database, baskets, settings)
    name = settings.name or source.name
    return Outcome(name, settings.stored() | roles.stored(), mined.summary, mined.stored_tables(name))
