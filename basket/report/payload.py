"""The data that the page's scripts work on."""

from __future__ import annotations

import base64
import gzip
import json
from itertools import islice, pairwise
from typing import Any

from basket.report.cart import Votes
from basket.report.figures import TEMPLATE
from basket.report.rule_charts import item_charts, scatter
from basket.report.rules import MEASURES, MinedRules, items_of, short_list, varied
from basket.report.segment_charts import segment_charts
from basket.report.segments import Segmentation
from basket.report.words import Row, difference_parts, sentence_parts
from basket.runs.summaries import short_list_length
from basket.wording import DOUBTS

TOP_RULES = 6
_RULE = (
    "lhs",
    "rhs",
    "support",
    "verdict",
    "rank",
    "relation",
    "extra_revenue_low",
    "extra_revenue_high",
    "promoted_share",
    *MEASURES,
)
_NEXT_RULE = ("lhs", "rhs", "lhs_customers", "customers", "confidence", "lift", "median_days")
_BOTH_RUNS = ("count", "support", "confidence", "lift")
_CHANGE = ("lhs", "rhs", "sort", "why", *_BOTH_RUNS, *(f"earlier_{measure}" for measure in _BOTH_RUNS))


def payload(mined: MinedRules | None, votes: Votes | None, found: Segmentation | None, most_items: int) -> Row:
    """`most_items` limits the items that are in no rule, but may be chosen or put in the cart."""
    return {
        "template": TEMPLATE,
        "mined": _of_rules(mined, votes, most_items) if mined and votes else None,
        "segments": _of_segments(found) if found else None,
    }


def packed(data: Row) -> str:
    """Gzipped JSON in base64: a tenth of the size, and no name in it can end the element that holds it."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False, check_circular=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def top_rules(mined: MinedRules, item: str | None = None) -> list[Row]:
    return varied(short_list(mined.rules_with(item)), TOP_RULES, item)


def _of_rules(mined: MinedRules, votes: Votes, most_items: int) -> Row:
    changes = mined.changes.rows if mined.changes else []
    used = {*islice(mined.items, most_items), *mined.by_item, *(code for row in changes for code in items_of(row))}
    used.update(code for rule in mined.next_rules for code in items_of(rule))
    used.update(score[link] for score in mined.scores.values() for link in ("best_partner", "nearest_substitute"))
    used.update(code for vote in votes.rows for code in (*vote["lhs"], vote["rhs"]))
    items = [item for code, item in mined.items.items() if code in used]
    gone = mined.changes.gone_items if mined.changes else []
    gone = [item for at, item in enumerate(gone) if at < most_items // 4 or item["code"] in used]
    place = {item["code"]: at for at, item in enumerate(items)}
    row_of = {rule["rule_id"]: at for at, rule in enumerate(mined.rules)}

    def view(item: str | None) -> Row:
        return {"top": [row_of[rule["rule_id"]] for rule in top_rules(mined, item)], "charts": item_charts(mined, item)}

    return {
        "baskets": mined.run.summary["baskets"],
        "total": mined.run.summary["rules"],
        "listed": short_list_length(mined.run.summary),
        "doubts": {verdict: f"it {doubt}" for verdict, doubt in DOUBTS.items()},
        "levels": list(mined.categories.levels),
        "items": _by_columns(mined, items),
        "gone": [{"code": item["code"], "name": item["label"], "earlier_count": item["count"]} for item in gone],
        "rules": [_picked(rule, _RULE) | {"words": sentence_parts(rule)} for rule in mined.rules],
        "scatter": scatter(mined.rules) if mined.rules else None,
        "all": view(None),
        "views": [[item, view(item)] for item in mined.by_item],
        "changes": [_picked(row, _CHANGE) for row in changes],
        "next": [_picked(rule, _NEXT_RULE) for rule in mined.next_rules],
        "votes": {
            "lhs": [[place[code] for code in vote["lhs"]] for vote in votes.rows],
            "rhs": [place[vote["rhs"]] for vote in votes.rows],
            **{column: [vote[column] for vote in votes.rows] for column in ("count", "lhs_count")},
            # Votes are long numbers in order, so their differences are shorter.
            "steps": [vote - before for before, vote in pairwise([0, *(vote["vote"] for vote in votes.rows)])],
        },
    }


def _by_columns(mined: MinedRules, items: list[Row]) -> dict[str, list[Any]]:
    """A list for each field, in the order of the names, which compresses to half. `position` restores the order."""
    positions = sorted(range(len(items)), key=lambda at: items[at]["label"])
    rows = [items[at] for at in positions]
    codes = [item["code"] for item in rows]
    columns: dict[str, list[Any]] = {"code": codes, "name": [item["label"] for item in rows]}
    columns |= {field: [item[field] for item in rows] for field in ("count", "offered")}
    if mined.categories.levels:
        columns["categories"] = list(map(mined.categories.of, codes))
    scores = [mined.scores.get(code) for code in codes]
    for name in next(filter(None, scores), ()):
        if name != "item":
            columns[name] = [_score(name, score[name]) if score else None for score in scores]
    totals = [mined.totals.get(code) for code in codes]
    columns |= {field: [total[field] if total else None for total in totals] for field in ("rules", "listed")}
    columns["group"] = [mined.matrix_group(code) if total else None for code, total in zip(codes, totals, strict=True)]
    known = {field: values for field, values in columns.items() if any(value is not None for value in values)}
    return {"position": positions} | known


def _score(name: str, value: object) -> object:
    """With only the digits that the page shows, as a shop may have tens of thousands of items."""
    if not isinstance(value, float):
        return value
    return round(value) if name.endswith("revenue") and abs(value) >= 100 else float(f"{value:.4g}")


def _of_segments(found: Segmentation) -> Row:
    rules = []
    if found.rules:
        for rule in found.rules.differences:
            rules.append(rule | {"kind": rule["direction"], "words": difference_parts(rule)})
        rules += [rule | {"kind": "own", "words": sentence_parts(rule)} for rule in found.rules.own]
    columns = ("lhs", "rhs", "group_name", "kind", "total", "words")
    return {"charts": segment_charts(found), "rules": [_picked(rule, columns) for rule in rules]}


def _picked(row: Row, columns: tuple[str, ...]) -> Row:
    return {name: float(f"{row[name]:.9g}") if isinstance(row[name], float) else row[name] for name in columns}
