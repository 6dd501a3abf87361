"""The table of segment profiles, in the features' own units."""

from __future__ import annotations

from dataclasses import dataclass

from basket.report.segments import Segmentation
from basket.report.words import FEATURES, Row, number, percent
from basket.segments.features import SHARE

MOST_FEATURES = 16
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

    def interest(key: tuple[str, str | None]) -> tuple[bool, float]:
        return order_lines and not key[0].startswith(SHARE), max(abs(t["contrast"]) for t in features[key].values())

    best = sorted(features, key=interest, reverse=True)[:MOST_FEATURES]
    rows = []
    for (feature, level), traits in features.items():
        if (feature, level) not in best:
            continue
        is_share = level is not None or (order_lines and feature.startswith(SHARE))
        figure = "centroid" if is_share else "median"
        cells = [_cell(traits.get(profile["segment"]), figure, found, is_share) for profile in found.profiles]
        overall = _cell(next(iter(traits.values())), f"overall_{figure}", found, is_share)
        name = FEATURES.get(feature, feature) if order_lines else feature
        rows.append(ProfileRow(name if level is None else f"{name} = {level}", [*cells, Cell(overall.text)]))
    return rows


def _cell(trait: Row | None, figure: str, found: Segmentation, is_share: bool) -> Cell:
    if trait is None or trait[figure] is None:
        return Cell("–")
    value, levels = trait[figure], found.levels.get(trait["feature"])
    text = percent(value) if is_share else levels[min(round(value), len(levels) - 1)] if levels else number(value)
    return Cell(text, (trait["contrast"] >= CLEAR) - (trait["contrast"] <= -CLEAR))
