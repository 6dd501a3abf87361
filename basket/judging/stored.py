"""What judging adds to a run."""

from __future__ import annotations

from basket.db.templates import Query, all_rows, render
from basket.db.work_tables import WorkTable
from basket.judging.money import Money
from basket.judging.verdicts import Judged
from basket.lines.lines import Lines
from basket.mining.mine import Mined
from basket.runs.findings import Findings

ENOUGH_CATEGORIES = 40  # for a first page on which no two rules link the same pair


def judged_findings(name: str, lines: Lines, mined: Mined, judged: Judged, money: Money | None) -> Findings:
    found = Findings(judged.summary | ({"money": money.totals} if money else {}), {})
    if money and money.rhs_values:
        found.tables["stored_rhs_values"] = all_rows(money.rhs_values)
    if judged.verdicts:
        values = {"name": name, "baskets": mined.search.baskets.count, "money": money}
        ranks = mined.search.database.materialize(_ranks(lines, judged.verdicts))
        query = render("judging/stored_verdicts", verdicts=judged.verdicts, ranks=ranks, **values)
        found.tables["stored_verdicts"] = query
    return found


def _ranks(lines: Lines, verdicts: WorkTable) -> Query:
    # With --level the items are categories, and the wider ones are too few to tell findings apart.
    catalogue = lines.catalogue if lines.catalogue and lines.catalogue.rows and not lines.roles.product else None
    values = {"catalogue": catalogue, "with_hierarchy": bool(lines.hierarchy), "enough_categories": ENOUGH_CATEGORIES}
    return render("judging/ranks", verdicts=verdicts, **values)
