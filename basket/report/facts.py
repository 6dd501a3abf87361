"""What a run read, found and left out, in sentences."""

from __future__ import annotations

from dataclasses import dataclass

from basket.report.privacy import may_quote
from basket.report.words import counted, listed, number, percent
from basket.runs.runs import Run

_LEFT_OUT = {
    "no_basket": "without a basket id",
    "no_item": "without an item",
    "no_quantity": "without a quantity",
    "no_customer": "without a customer",
    "returned": "returned or cancelled",
    "repeated": "repeating an item of their basket",
    "after_as_of": "after the cut-off day",
    "excluded": "excluded on request",
}
_VERDICTS = {
    "mirror": "with the same items as a rule on the short list",
    "basket size": "that basket size can explain, as big baskets hold everything",
    "unproven": "that may be chance, or no better than a shorter rule",
}
_FOCUS = {"lhs": "Left sides were limited to", "rhs": "Right sides were limited to", "exclude": "Left out on request:"}


@dataclass(frozen=True)
class Facts:
    figures: list[tuple[str, str]]  # a number and what it counts
    done: list[str]
    left_out: list[str]


def facts_of(run: Run, *, shows_ids: bool) -> Facts:
    facts = _of_mining(run) if run.kind == "mine" else _of_segments(run)
    table = f"the table {run.settings['table']}" if run.settings.get("table") else "a query"
    source = f"Run {run.run_id} read {table.replace('the table <', 'a <')} on {run.finished_at:%Y-%m-%d at %H:%M} UTC."
    if where := run.settings.get("where"):
        quoted = shows_ids or may_quote(where)
        source += f" It kept the rows where {where}." if quoted else " It kept only the rows that met a condition."
    lines = [
        f"{counted(count, 'line')} {_LEFT_OUT.get(reason, reason.replace('_', ' '))}."
        for reason, count in run.summary.get("left_out", {}).items()
        if count
    ]
    return Facts(facts.figures, [source, *facts.done], lines + facts.left_out)


def _of_mining(run: Run) -> Facts:
    summary = run.summary
    verdicts = summary.get("verdicts", {})
    figures = [(f"{summary['baskets']:,}", "baskets"), (f"{summary['rules']:,}", "rules")]
    if "verdicts" in summary:
        figures.append((f"{verdicts.get('top', 0):,}", "on the short list"))
    share = f" ({percent(summary['min_count'] / summary['baskets'])} of all)" if summary["baskets"] else ""
    done = [
        f"{counted(summary['lines'], 'line')} made {counted(summary['baskets'], 'basket')}.",
        f"A rule had to hold in at least {counted(summary['min_count'], 'basket')}{share}, and in "
        f"{percent(summary['min_confidence'])} of those with its left side."
        + " The first limit was proposed from the data."
        * summary["support_proposed"],
    ]
    for setting, words in _FOCUS.items():
        if run.settings.get(setting):
            done.append(f"{words} {listed([str(item) for item in run.settings[setting]])}.")
    if run.settings.get("top_k"):
        done.append(f"Only the {run.settings['top_k']:,} commonest rules were asked for.")
    left_out = [
        f"From the short list: {counted(verdicts[verdict], 'rule')} {words}."
        for verdict, words in _VERDICTS.items()
        if verdicts.get(verdict)
    ]
    notices = summary["notices"][0 if summary["rules"] else 1 :]  # without rules, the first is the page's advice
    return Facts(figures, done, left_out + _refunds(summary.get("money", {})) + notices)


def _of_segments(run: Run) -> Facts:
    summary = run.summary
    figures = [(f"{summary['customers']:,}", "customers"), (f"{summary['k']:,}", "segments")]
    day = f", as of {summary['as_of']}" if summary.get("as_of") else ""
    how = f"the model of run {summary['assigned_from']}" if summary["assigned_from"] else summary["method"]
    done = [f"{counted(summary['customers'], 'customer')} fell into {counted(summary['k'], 'segment')} by {how}{day}."]
    done += filter(None, [summary.get("structure_sentence")])
    if summary.get("chosen_by"):
        done.append(f"The number of segments was chosen by {summary['chosen_by'].replace('_', ' ')}.")
    left_out = _refunds(summary.get("refunds", {}))
    if summary.get("customers_without_purchase"):
        left_out.append(f"{counted(summary['customers_without_purchase'], 'customer')} with refunds but no purchase.")
    if summary["noise"]:
        left_out.append(f"{counted(summary['noise'], 'customer')} like too few others to be in a segment.")
    if not summary.get("converged", True):
        done.append("The fit ran out of rounds before it settled.")
    return Facts(figures, done, left_out)


def _refunds(totals: dict[str, float]) -> list[str]:
    if not totals.get("unmatched"):
        return []
    return [
        f"Refunds worth {number(totals['unmatched'])}, of {number(totals['refunded'])} in all, match no earlier "
        "purchase and are not deducted."
    ]
