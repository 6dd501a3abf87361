"""Keeps customers' names out of a report. It goes by the data: a value that belongs to one customer names them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from basket.db.templates import render
from basket.errors import InputError
from basket.lines.conventions import PERSON_NAMES, is_conventional, plain_name
from basket.report.categories import Categories
from basket.report.segments import Segmentation
from basket.report.words import Row
from basket.runs.runs import Run
from basket.runs.schema import Results
from basket.segments.order_features import SHARE

# Where a run knew no customers, an attribute with more values than a month has days may be a list of them.
MOST_ANONYMOUS_VALUES = 31
_EMAIL = re.compile(r"[^\s@]@[\w-]+\.[^\W\d]")
# Settings whose text is the name of a table, a column or a method, or a period.
_PLAIN_SETTINGS = {"table", "level", "examine", "method", "item", "label", "customer", "time", "store"}
_DATE = r"'\d{4}-\d\d-\d\d[\d :.T]*'"
_QUOTED_COLUMN = r"""(["`])[\w ]+\1(?=\s*(?:[<>=!.)]|(?:AS|AT|IS)\b))"""


def may_quote(condition: str) -> bool:
    """Any constant but a date or 0 could be a customer's id or name, and so could a comment."""
    if re.search(r'(?i)(?:[=<>]|\b(?:I?LIKE|IN)\b)[\s(]*"', condition):  # some databases read "Smith" as text
        return False
    rest = re.sub(rf"{_DATE}|{_QUOTED_COLUMN}|(?<![\w.])0(?![\w.])", "", condition)
    return not re.search(r"""['"`$#]|\b\d|--|/\*""", rest)


def may_quote_setting(name: str, value: object) -> bool:
    if isinstance(value, str):
        return may_quote(value) if name == "where" else name in _PLAIN_SETTINGS
    return not value or isinstance(value, int | float)


def anonymous_categories(categories: Categories) -> Categories:
    """Without the levels that hold an email address."""
    return Categories(
        {
            level: by_item
            for level, by_item in categories.levels.items()
            if not any(map(_EMAIL.search, {name for names in by_item.values() for name in names}))
        }
    )


def customer_column(run: Run, items: Mapping[str, Row]) -> str | None:
    """A column whose values are items of a mining run, and could name customers."""
    customer = str(run.settings.get("customer")).casefold()
    values: dict[str, list[str]] = defaultdict(list)
    for code, item in items.items():
        if item["kind"] == "attribute":
            values[code.partition("=")[0]].append(code)
    for column, own in values.items():
        personal = run.summary.get("personal_attributes", {}).get(column)
        if personal is None:
            many = len(own) > MOST_ANONYMOUS_VALUES and not is_conventional(column, "store")
            names_people = is_conventional(column, "customer") or plain_name(column) in PERSON_NAMES
            personal = many or (len(own) > 2 and names_people)
        if personal or column.casefold() == customer or any(map(_EMAIL.search, own)):
            return column
    products = [item for item in items.values() if item["kind"] == "product"]
    for role, shown in (("item", "code"), ("label", "label")):
        if column := run.settings.get(role) or "":
            emails = sum(bool(_EMAIL.search(item[shown])) for item in products)
            if column.casefold() == customer or is_conventional(column, "customer") or 2 * emails > len(products):
                return column
    return None


def refuse_customer_items(run: Run, items: Mapping[str, Row]) -> None:
    if column := customer_column(run, items):
        raise InputError(
            f'The results "{run.name}" use the column "{column}", so the report could name customers. '
            "Pass --customer-ids to allow that, or mine again without that column."
        )


def anonymous_segments(results: Results, found: Segmentation) -> Segmentation:
    """Without the rows of profiles and descriptions, and the words of labels, that show a personal value."""
    personal = set(_personal_values(results, found.run))
    return replace(
        found,
        traits=[trait for trait in found.traits if (trait["feature"], trait["level"]) not in personal],
        profiles=[profile | {"label": _anonymous(profile["label"], personal)} for profile in found.profiles],
        descriptions=[row for row in found.descriptions if not _describes_one_customer(row)],
    )


def anonymous_flows(results: Results, runs: list[Run], flows: list[Row]) -> list[Row]:
    personal = {value for run in runs for value in _personal_values(results, run)}
    return [flow | {key: _anonymous(flow[key], personal) for key in ("label", "earlier_label")} for flow in flows]


def _describes_one_customer(row: Row) -> bool:
    """A level that is rarer in the segment than chance allows has many holders elsewhere."""
    if row["level"] is None:
        return bool(row["customers"] <= 1)
    is_lone = row["value"] > row["overall"] and round(row["value"] * row["customers"]) <= 1
    return bool(is_lone or _EMAIL.search(row["level"]))


def _personal_values(results: Results, run: Run) -> Iterator[tuple[str, str | None]]:
    """(feature, level), or (share of a category, None). Where most values of a column are personal, all are."""
    columns: dict[str, dict[tuple[str, str | None], bool]] = defaultdict(dict)
    for row in results.database.rows(render("report/value_holders", results=results, run=run, share=SHARE)):
        feature, level = row["feature"], row["level"]
        is_personal = row["customers"] <= 1 or bool(_EMAIL.search(feature if level is None else level))
        columns[SHARE if level is None else feature][feature, level] = is_personal
    for values in columns.values():
        mostly = 2 * sum(values.values()) > len(values)
        yield from (value for value, is_personal in values.items() if is_personal or mostly)


def _anonymous(label: str | None, personal: set[tuple[str, str | None]]) -> str | None:
    for feature, level in sorted(personal, key=lambda value: -len(value[1] or value[0])):
        words = feature.removeprefix(SHARE) if level is None else f"{feature} = {level}"
        if label and words in label:
            instead = "a rare category" if level is None else f"a rare {feature}"
            label = instead.join(re.split(rf"(?<!\S){re.escape(words)}(?=,| and | \(|$)", label))
    return label
