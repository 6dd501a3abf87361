"""The first screen: what a manager could do next. Only trusted findings become steps."""

from __future__ import annotations

from dataclasses import dataclass
from urllib.parse import urlencode

from basket.report.rules import MinedRules, items_of
from basket.report.segments import Segmentation
from basket.report.words import Row, fair_lift, number, percent, times_the_usual
from basket.runs.summaries import was_judged
from basket.wording import counted, listed

LOSSES = ("collapsed", "weaker", "sales fell")
SLIPPING_AWAY = ("cannot lose", "at risk")  # groups of RFM
CLEARLY_MORE = 1.25  # of a segment's share of revenue over its share of customers


@dataclass(frozen=True)
class Step:
    action: str
    subject: str
    reason: str
    link: str  # within the page


def next_steps(mined: MinedRules | None, found: Segmentation | None) -> list[Step]:
    steps = [find(mined) for find in (_loss, _pair, _promotion, _follow_up)] if mined and mined.rules else []
    return list(filter(None, [*steps, _segment(found) if found else None]))


def _loss(mined: MinedRules) -> Step | None:
    rows = mined.changes.rows if mined.changes else []
    rows = [row for row in rows if not any(mined.items.get(code, {}).get("excluded") for code in items_of(row))]
    if row := next((row for row in rows if row["sort"] in LOSSES and row["earlier_verdict"] == "top"), None):
        return Step("Look into", _sides(row, "with"), f"Since the run before: {row['why']}.", "#changes")
    return None


def _pair(mined: MinedRules) -> Step | None:
    """Variants of one product stand together already, so only complements count."""

    def worth(rule: Row) -> tuple[float, float, int]:
        return rule["extra_revenue"] or 0, rule["extra_baskets"] or 0, -rule["rank"]

    trusted = [rule for rule in mined.rules if rule["verdict"] == "top"]
    if not trusted and was_judged(mined.run.summary):
        reason = "More baskets, or a wider --level such as the category, give the tests more to go on."
        return Step("Wait", "No rule is trusted yet", reason, "#top")
    pairs = [r for r in trusted if [mined.items[code]["kind"] for code in items_of(r)] == ["product"] * 2]
    pairs = [rule for rule in pairs if rule["relation"] != "variant"]
    if not pairs:
        return None
    rule = max(pairs, key=worth)
    reason = f"{percent(rule['confidence'])} of baskets with the first have the second, "
    reason += f"{times_the_usual(fair_lift(rule) or rule['lift'])}."
    if rule["extra_revenue"]:
        extra, low, high = (number(rule[f"extra_revenue{end}"]) for end in ("", "_low", "_high"))
        reason += f" That is {extra} of extra revenue today ({low} to {high})."
    return Step("Offer together", _sides(rule, "and"), reason, _page_of(rule["lhs"][0]))


def _promotion(mined: MinedRules) -> Step | None:
    scores = [score for score in mined.scores.values() if (score["partner_revenue"] or 0) > 0]
    if not scores:
        return None
    best = max(scores, key=lambda score: (score["partner_revenue"], score["item"]))
    partners = counted(best["partners"], "partner")
    reason = f"In its baskets, {partners} earned {number(best['partner_revenue'])} more than is usual for such baskets."
    return Step("Try promoting", mined.label(best["item"]), reason, _page_of(best["item"]))


def _follow_up(mined: MinedRules) -> Step | None:
    rule = next((rule for rule in mined.next_rules if rule["median_days"] >= 1), None)  # else there is no time to act
    if rule is None:
        return None
    reason = (
        f"{percent(rule['confidence'])} of new buyers of the first buy the second within {rule['period']}, "
        f"{times_the_usual(rule['lift'])}."
    )
    return Step("Follow up", _sides(rule, "with"), reason, "#next")


def _segment(found: Segmentation) -> Step | None:
    earning = [profile for profile in found.profiles if profile["segment"] and profile["revenue_share"]]
    slipping = [profile for profile in earning if profile["label"] in SLIPPING_AWAY]
    best = [profile for profile in earning if profile["revenue_share"] >= CLEARLY_MORE * profile["share"]]
    if not slipping + best:
        return None
    profile = max(slipping or best, key=lambda profile: profile["revenue_share"])
    reason = (
        f"{counted(profile['size'], 'customer')}, {percent(profile['share'])} of all, "
        f"brought {percent(profile['revenue_share'])} of revenue."
    )
    subject = f"Segment {profile['segment']}: {profile['label']}"
    return Step("Win back" if slipping else "Look after", subject, reason, "#segments")


def _sides(rule: Row, between: str) -> str:
    return f"{listed(rule['lhs_labels'])} {between} {listed(rule['rhs_labels'])}"


def _page_of(code: str) -> str:
    return f"#{urlencode({'item': code})}"
