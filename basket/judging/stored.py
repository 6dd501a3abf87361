"""What judging adds to a run."""

from __future__ import annotations

from basket.db.templates import all_rows, render
from basket.judging.money import Money
from basket.judging.verdicts import Judged
from basket.mining.mine import Mined
from basket.runs.findings import Findings


def judged_findings(name: str, mined: Mined, judged: Judged, money: Money | None) -> Findings:
    found = Findings(judged.summary | ({"money": money.totals} if money else {}), {})
    if money and money.rhs_values:
        found.tables["stored_rhs_values"] = all_rows(money.rhs_values)
    if judged.verdicts:
        values = {"name": name, "baskets": mined.search.baskets.count, "money": money}
        found.tables["stored_verdicts"] = render("judging/stored_verdicts", verdicts=judged.verdicts, **values)
    return found
