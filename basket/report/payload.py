"""The data that the page's scripts work on."""

from __future__ import annotations

import base64
import gzip
import json
from itertools import islice

from basket.report.cart import Votes
from basket.report.figures import TEMPLATE
from basket.report.rule_charts import item_charts, scatter
from basket.report.rules import MinedRules, items_of, short_list, varied
from basket.report.segment_charts import segment_charts
from basket.report.segments import Segmentation
from basket.report.words import Row, sentence_parts

TOP_RULES = 6
_RULE = (
    "lhs",
    "rhs",
    "count",
    "support",
    "confidence",
    "lift",
    "verdict",
    "rank",
    "adjusted_lift",
    "revenue",
    "open_revenue",
)
_CHANGE = ("lhs", "rhs", "lhs_labels", "rhs_labels", "earlier_count", "count", "earlier_confidence", "confidence")


def payload(mined: MinedRules | None, votes: Votes | None, found: Segmentation | None, most_items: int) -> Row:
    """`most_items` limits the items that are in no rule, but may be put in the cart."""
    data: Row = {"template": TEMPLATE, "segments": None, "mined": None}
    if mined and votes:
        data["mined"] = _of_rules(mined, votes, most_items)
    if found:
        rules = [
            _picked(rule, ("lhs", "rhs", "group_name", "other_confidence")) | {"words": sentence_parts(rule)}
            for rule in found.rules
        ]
        data["segments"] = {"charts": segment_charts(found), "rules": rules}
    return data


def packed(data: Row) -> str:
    """Gzipped JSON in base64: a tenth of the size, and no name in it can end the element that holds it."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def top_rules(mined: MinedRules, item: str | None = None) -> list[Row]:
    return varied(short_list(mined.rules_with(item)), TOP_RULES, item)


def _of_rules(mined: MinedRules, votes: Votes, most_items: int) -> Row:
    changes = mined.changes.rows if mined.changes else []
    used = {*islice(mined.items, most_items), *mined.by_item, *(code for row in changes for code in items_of(row))}
    used.update(code for vote in votes.rows for code in (*vote["lhs"], vote["rhs"]))
    items = [item for code, item in mined.items.items() if code in used]
    place = {item["code"]: at for at, item in enumerate(items)}
    row_of = {rule["rule_id"]: at for at, rule in enumerate(mined.rules)}

    def view(item: str | None) -> Row:
        return {"top": [row_of[rule["rule_id"]] for rule in top_rules(mined, item)], "charts": item_charts(mined, item)}

    return {
        "baskets": mined.run.summary["baskets"],
        "items": [{"code": i["code"], "name": i["label"], "count": i["count"], "offered": i["offered"]} for i in items],
        "rules": [_picked(rule, _RULE) | {"words": sentence_parts(rule)} for rule in mined.rules],
        "scatter": scatter(mined.rules) if mined.rules else None,
        "all": view(None),
        "views": [[item, view(item)] for item in mined.by_item],
        "changes": [_picked(row, _CHANGE) | {"change": row["sort"]} for row in changes],
        "votes": {
            "lhs": [[place[code] for code in vote["lhs"]] for vote in votes.rows],
            "rhs": [place[vote["rhs"]] for vote in votes.rows],
            **{column: [vote[column] for vote in votes.rows] for column in ("vote", "count", "lhs_count")},
        },
    }


def _picked(row: Row, columns: tuple[str, ...]) -> Row:
    return {name: float(f"{row[name]:.9g}") if isinstance(row[name], float) else row[name] for name in columns}
