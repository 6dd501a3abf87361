"""The table of segment profiles, in the features' own units."""

from __future__ import annotations

import math
from dataclasses import dataclass

from basket.report.segments import Segmentation
from basket.report.words import Row, number, numbers, percent
from basket.segments.reading import SHARE
from basket.wording import FEATURES

MOST_FEATURES = 16
MOST_DESCRIPTIONS = 4
CLEAR = 0.4  # a contrast


@dataclass(frozen=True)
class Cell:
    text: str
    stands_out: int = 0  # 1 for clearly above all customers, -1 for clearly below


@dataclass(frozen=True)
class ProfileRow:
    feature: str
    cells: list[Cell]  # one for each segment, and the last for all customers


def profile_rows(found: Segmentation) -> list[ProfileRow]:
    """The features that tell the segments apart best, in their own order."""
    order_lines = found.run.summary["source"] == "order lines"
    features: dict[tuple[str, str | None], dict[int | None, Row]] = {}
    for trait in found.traits:
        features.setdefault((trait["feature"], trait["level"]), {})[trait["segment"]] = trait
    sizes = {profile["segment"]: profile["size"] for profile in found.profiles}

    def interest(key: tuple[str, str | None]) -> tuple[bool, float]:
        # A segment of a few customers stands out in everything.
        contrasts = (abs(t["contrast"]) * math.sqrt(sizes.get(segment, 0)) for segment, t in features[key].items())
        return order_lines and not key[0].startswith(SHARE), max(contrasts)

    best = sorted(features, key=interest, reverse=True)[:MOST_FEATURES]
    rows = []
    for (feature, level), traits in features.items():
        if (feature, level) not in best:
            continue
        is_share = level is not None or (order_lines and feature.startswith(SHARE))
        figure = "centroid" if is_share else "median"
        own = [traits.get(profile["segment"], {}) for profile in found.profiles]
        values = [*(trait.get(figure) for trait in own), next(iter(traits.values()))[f"overall_{figure}"]]
        texts = _texts(values, found.levels.get(feature), is_share, may_be_years=not order_lines)
        contrasts = [*(trait.get("contrast") or 0 for trait in own), 0]
        cells = [Cell(text, (c >= CLEAR) - (c <= -CLEAR)) for text, c in zip(texts, contrasts, strict=True)]
        name = FEATURES.get(feature, feature) if order_lines else feature
        rows.append(ProfileRow(name if level is None else f"{name} = {level}", cells))
    return _totals(found) + rows


def _totals(found: Segmentation) -> list[ProfileRow]:
    profiles = found.profiles
    sizes = [*(profile["size"] for profile in profiles), found.run.summary["customers"]]
    rows = [ProfileRow("customers", [Cell(f"{size:,}") for size in sizes])]
    if earning := next((profile for profile in profiles if profile["revenue_share"]), None):
        revenues = [*(profile["revenue"] or 0 for profile in profiles), earning["revenue"] / earning["revenue_share"]]
        rows.append(ProfileRow("total revenue", [Cell(number(revenue)) for revenue in revenues]))
    return rows


def _texts(values: list[float | None], levels: list[str] | None, is_share: bool, *, may_be_years: bool) -> list[str]:
    known = [value for value in values if value is not None]
    if is_share:
        texts = list(map(percent, known))
    elif levels:
        texts = [levels[min(round(value), len(levels) - 1)] for value in known]
    else:
        texts = numbers(known) if may_be_years else list(map(number, known))
    return ["–" if value is None else texts[known.index(value)] for value in values]


def score_bands(found: Segmentation) -> dict[str, list[str]]:
    """For each feature of RFM, the values that get each score, from the lowest values up."""
    bands = {}
    for feature in dict.fromkeys(row["feature"] for row in found.breaks):
        limits = {int(row["level"]): row["value"] for row in found.breaks if row["feature"] == feature}
        few_is_best = 1 not in limits
        scores: dict[float, int] = {}
        for score in sorted(limits, reverse=few_is_best):
            scores.setdefault(limits[score], score)  # where limits tie, the first score takes all their values
        texts = [f"{score} up to {number(limit)}" for limit, score in scores.items()]
        bands[FEATURES.get(feature, feature)] = [*texts, f"{1 if few_is_best else len(limits) + 1} above that"]
    return bands


def description_lines(found: Segmentation, segment: int) -> list[str]:
    """How the segment differs most clearly in the columns of --describe."""
    lines = []
    for row in sorted(
        (r for r in found.descriptions if r["segment"] == segment and r["beyond_chance"]), key=lambda r: r["p_value"]
    ):
        both = row["value"], row["overall"]
        if row["value"] is None:
            lines.append(f"{row['attribute']}: differs, and its values are left out")
        elif row["level"] is None:
            lines.append("{}: {} on average, against {}".format(row["attribute"], *numbers(both)))
        else:
            lines.append("{} = {}: {}, against {}".format(row["attribute"], row["level"], *map(percent, both)))
    return lines[:MOST_DESCRIPTIONS]
