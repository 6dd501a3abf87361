"""`basket baskets`: the baskets behind a rule, read again from the lines that were mined."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any

from basket.db.connect import Target, open_source_database
from basket.db.templates import render
from basket.errors import InputError
from basket.lines.lines import open_lines
from basket.lines.reopen import source_of
from basket.lines.roles import find_roles
from basket.lines.settings import BasketSettings
from basket.lines.source import open_source
from basket.mining.baskets import read_baskets
from basket.mining.settings import BasketsSettings
from basket.runs.reading import find_item
from basket.runs.runs import Run, find_run, open_results
from basket.runs.schema import Results

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger("basket")

_AS_MINED = ("where", "basket", "item", "quantity", "item_map", "fold_case", "hierarchy", "attribute")


def baskets(target: Target, settings: BasketsSettings) -> pa.Table:
    """The baskets with the left side, and whether each has the right side too."""
    with open_results(target if settings.results is None else settings.results, settings.schema) as results:
        run = find_run(results, "mine", settings.name, settings.run)
        rule = _find_rule(results, run, settings)
    source = source_of(run) if settings.table is None else {"table": settings.table}
    if run.settings["attribute"]:
        source["time"] = run.settings["time"]
    reading = BasketSettings.from_flags({name: run.settings[name] for name in _AS_MINED} | source)
    with open_source_database(target, "read", stream=settings.stream) as database, database.transaction():
        rows = open_source(database, reading)
        lines = open_lines(database, rows, find_roles(rows, reading, optional=()), reading)
        read_baskets(database, lines)
        found = database.arrow(render("recommend/rule_baskets", lines=lines, lhs=rule["lhs"], rhs=rule["rhs"]))
    if rule.get("lhs_count", found.num_rows) != found.num_rows:
        log.warning("These lines differ from those mined, which had the left side in %d baskets.", rule["lhs_count"])
    return found


def _find_rule(results: Results, run: Run, settings: BasketsSettings) -> dict[str, Any]:
    database = results.database
    if settings.rule_id:
        rules = database.rows(render("recommend/rule_sides", results=results, run=run, rule_id=settings.rule_id))
        if len(rules) != 1:
            raise InputError(
                f'"{run.name}" has {"several rules" if rules else "no rule"} whose id starts "{settings.rule_id}". '
                "Pass a whole rule_id, as basket rules --format csv prints it, or name items with --lhs and --rhs."
            )
        (rule,) = rules
    else:
        sides = {"lhs": settings.lhs, "rhs": settings.rhs}
        rule = {side: sorted({find_item(results, run, item) for item in items}) for side, items in sides.items()}
    return rule
