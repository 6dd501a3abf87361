"""The first screen: what a manager could do next. Only trusted findings become steps."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any
from urllib.parse import urlencode

from basket.report.facts import fading_sentence
from basket.report.pairing import Rider, is_tied, look_alike
from basket.report.ranges import Range
from basket.report.review import ReviewedCategory
from basket.report.rules import MinedRules, items_of
from basket.report.segments import Segmentation
from basket.report.words import Row, fair_lift, money, percent, shortfall, times_the_usual, with_measure
from basket.runs.runs import Run
from basket.runs.summaries import spend_measure, was_judged
from basket.wording import counted, listed

MOST_PAIRS = 3
LOSSES = ("collapsed", "weaker", "sales fell")
SLIPPING_AWAY = ("cannot lose", "at risk")  # groups of RFM
CLEARLY_MORE = 1.25  # of a segment's share of revenue over its share of customers
FEWEST_CUSTOMERS = 10  # of a segment that is worth a step
LONG_TAIL = 1 / 3  # at most, of a category's sales, from the slower half of its products


@dataclass(frozen=True)
class Step:
    action: str
    subject: str
    reason: str
    link: str  # to its evidence, within the page
    worth: str = ""
    command: tuple[str, ...] = ()
    of: Run[Any] | None = None  # whose lines the command reads
    segment: int | None = None  # that it is about


def next_steps(
    mined: MinedRules | None, ranges: list[Range], riders: list[Rider], found: Segmentation | None
) -> list[Step]:
    customers = found and (_fading(found) or _segment(found))
    if not (mined and mined.rules):
        steps = [customers]
    elif "reading" not in mined.run.summary:
        reason = "That release did not tell complements from fees, or from flavours of one product."
        steps = [Step("Mine again", "These rules are from an earlier release", reason, "#top"), customers]
    else:
        fees = {rider.code for rider in riders}
        fees.update(mined.changes.earlier.summary.get("fees", ()) if mined.changes else ())
        steps = [customers, _review(mined, ranges), *_pairs(mined, fees), _loss(mined, fees), _follow_up(mined, fees)]
    return [step for step in steps if step]


def _pairs(mined: MinedRules, fees: set[str]) -> Iterator[Step]:
    """The complements that add most. No product is in two of them."""
    trusted = [rule for rule in mined.rules if rule["verdict"] == "top"]
    if not trusted and was_judged(mined.run.summary):
        reason = "More baskets, or a wider --level such as the category, give the tests more to go on."
        yield Step("Wait", "No rule is trusted yet", reason, "#top")
    pairs = [rule for rule in trusted if len(items_of(rule)) == 2 and rule["relation"] == "complement"]
    pairs = [rule for rule in pairs if not any(is_tied(mined, rule["count"], code) for code in items_of(rule))]
    pairs.sort(key=lambda rule: (rule["extra_revenue"] or 0, rule["extra_baskets"] or 0), reverse=True)
    seen: set[str] = set()
    for rule in pairs:
        if len(seen) < 2 * MOST_PAIRS and seen.isdisjoint(items_of(rule)) and _can_be_advised(mined, rule, fees):
            seen.update(items_of(rule))
            reason = f"{percent(rule['confidence'])} of baskets with the first have the second: "
            reason += f"{times_the_usual(fair_lift(rule) or rule['lift'])}."
            yield Step("Offer together", _sides(rule), reason, _row_in("rule-table", rule), _worth(rule))


def _worth(rule: Row) -> str:
    if rule["extra_revenue"]:
        extra, low, high = (money(rule[f"extra_revenue{end}"]) for end in ("", "_low", "_high"))
        return f"{extra} extra revenue ({low}\u00a0to\u00a0{high})"
    return counted(round(rule["extra_baskets"]), "extra basket") if rule["extra_baskets"] else ""


def _can_be_advised(mined: MinedRules, rule: Row, fees: set[str]) -> bool:
    return _links_products(mined, rule, fees) and all(
        mined.items.get(code, {}).get("offered", True) for code in items_of(rule)
    )


def _links_products(mined: MinedRules, rule: Row, fees: set[str]) -> bool:
    """It has only products, and its sides are not flavours of one.

    There are many rules to choose from, so this is stricter than `relation`: names that look alike are passed over too.
    """
    if any(code in fees or mined.items.get(code, {}).get("excluded") for code in items_of(rule)):
        return False
    if frozenset(items_of(rule)) in mined.variants:
        return False
    sides = (zip(rule[side], rule[f"{side}_labels"], strict=True) for side in ("lhs", "rhs"))
    return not any(lhs == rhs or look_alike(mined, dict([lhs, rhs])) for lhs, rhs in product(*sides))


def _review(mined: MinedRules, ranges: list[Range]) -> Step | None:
    """What the newest review with a finding says. If none has one, the next category to review."""
    for place, category in enumerate(mined.review, 1):
        if step := _reviewed(category, f"#category-{place}"):
            return step
    largest = next((one for one in ranges if one.slow_share <= LONG_TAIL), None)
    # Reviews that the report has no room for may cover the next category too.
    if not largest or (mined.review and mined.review[0].size["total"] > len(mined.review)):
        return None
    reason = f"A large range with slow sellers{', and no review yet' if mined.review else ''}: "
    reason += f"{largest.products // 2:,} of its {largest.products:,} products "
    reason += f"make only {percent(largest.slow_share)} of its sales."
    worth = f"{money(largest.sales)} revenue" if "money" in mined.run.summary else ""
    return Step("Review", largest.category, reason, "#ranges", worth, ("review", largest.category), mined.run)


def _reviewed(category: ReviewedCategory, link: str) -> Step | None:
    size = category.size
    findings = [f"{category.name} sells best with {row['partner']}: {_worth(row)}." for row in category.best_partners]
    if not size["candidates"]:
        return Step("Cross-sell", category.name, findings[0], link) if findings else None
    worth = f"{size['candidates']:,} of {counted(size['products'], 'product')} could go"
    sellers = "It is a small seller" if size["candidates"] == 1 else "They are small sellers"
    share = f", with {percent(size['candidate_revenue'] / size['revenue'])} of the revenue," if size["revenue"] else ""
    reason = f"{sellers}{share} whose buyers readily buy a like product."
    return Step("Trim", category.name, " ".join([reason, *findings[:1]]), link, worth)


def _loss(mined: MinedRules, fees: set[str]) -> Step | None:
    """A product that has stopped selling counts here, as it may be out of stock."""
    for row in mined.changes.rows if mined.changes else []:
        if row["sort"] in LOSSES and row["earlier_verdict"] == "top" and _links_products(mined, row, fees):
            reason = f"Since the run before: {row['why']}."
            return Step("Look into", _sides(row), reason, _row_in("change-table", row))
    return None


def _follow_up(mined: MinedRules, fees: set[str]) -> Step | None:
    for rule in mined.next_rules:
        if rule["median_days"] >= 1 and _can_be_advised(mined, rule, fees):  # sooner, there is no time to act
            reason = f"{percent(rule['confidence'])} of new buyers of the first buy the second within "
            reason += f"{rule['period']}, {times_the_usual(rule['lift'])}."
            return Step("Follow up", _sides(rule), reason, _row_in("next-table", rule))
    return None


def _fading(found: Segmentation) -> Step | None:
    fading = found.run.summary.get("fading")
    if not fading or fading["usual_spend"] is None:  # screening takes that out where they are few
        return None
    measure = spend_measure(found.run.summary)
    *_, short = shortfall(fading["usual_spend"], fading["recent_spend"], measure)
    worth = f"{with_measure(short, measure)} below their usual{' spend' if measure == 'spend' else ''}"
    subject = counted(fading["customers"], "fading customer")
    command = ("segments", "--run", str(found.run.run_id), "--show", "fading")
    return Step("Win back", subject, fading_sentence(found.run.summary), "#fading", worth, command)


def _segment(found: Segmentation) -> Step | None:
    earning = [one for one in found.profiles if one["segment"] and one["revenue_share"]]
    earning = [profile for profile in earning if profile["size"] >= FEWEST_CUSTOMERS]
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
    return Step("Win back" if slipping else "Look after", subject, reason, "#one-segment", segment=profile["segment"])


def _sides(rule: Row) -> str:
    return " with ".join(listed(rule[f"{side}_labels"]) for side in ("lhs", "rhs"))


def _row_in(table: str, rule: Row) -> str:
    """The sides are written as JavaScript writes JSON."""
    sides = json.dumps([rule["lhs"], rule["rhs"]], ensure_ascii=False, separators=(",", ":"))
    return f"#{urlencode({f'{table}-only': sides, 'at': table})}"
