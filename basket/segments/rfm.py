"""`--method rfm`: which features are scored, by which breaks, and what the segments are called."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from basket.clustering import RFM
from basket.clustering.rfm import GROUPS
from basket.errors import InputError, did_you_mean
from basket.lines.source import quoted_names
from basket.segments.features import Attribute
from basket.segments.settings import SegmentSettings

USUAL_NAMES = (("recency",), ("frequency",), ("spend", "monetary", "monetary_value", "money", "units"))


def scored_features(attributes: list[Attribute], settings: SegmentSettings) -> tuple[list[Attribute], list[int]]:
    """The attributes with only the scored ones in use, and the positions of recency, frequency and money."""
    used = {a.name.casefold(): at for at, a in enumerate(attributes) if a.weight}
    positions = [next((used[name] for name in names if name in used), -1) for names in USUAL_NAMES]
    if settings.features:
        # A conventional name tells its role; other names take the remaining roles in their order.
        others = [at for at in used.values() if at not in positions]
        positions = [at if at >= 0 or not others else others.pop(0) for at in positions] + others
    positions = positions[:2] if positions[2:] == [-1] else positions
    if -1 in positions or len(positions) > 3 or any(attributes[at].kind != "numeric" for at in positions):
        raise InputError(
            "--method rfm needs numbers for recency, frequency and, if there is any, money. For order lines, pass "
            "--time; for a ready table, name the columns in that order, as in --features days,orders,revenue."
        )
    return [replace(a, weight=float(at in positions)) for at, a in enumerate(attributes)], positions


def estimator(names: list[str], settings: SegmentSettings) -> RFM:
    """`names` are those of the scored features."""
    position_of = {alias: at for at, aliases in enumerate(USUAL_NAMES[: len(names)]) for alias in aliases}
    position_of |= {name.casefold(): at for at, name in enumerate(names)}
    breaks: list[list[float] | None] = [None] * len(names)
    for name, values in settings.bands().items():
        if name.casefold() not in position_of:
            hint = did_you_mean(name, names) or f" The scored features are {quoted_names(names)}."
            raise InputError(f'--breaks names "{name}", which is not scored.{hint}')
        breaks[position_of[name.casefold()]] = values
    return RFM(settings.k, breaks=breaks)


def labels(model: RFM) -> list[str]:
    """The usual names or, for tiers, their range of total scores."""
    if model.tier_breaks_ is None:
        return list(GROUPS)
    least, most = len(model.breaks_), sum(len(breaks) + 1 for breaks in model.breaks_)
    ends = [least - 1, *map(int, model.tier_breaks_), most]
    ranges = [f"{low + 1} to {high}" if low + 1 < high else str(high) for low, high in pairwise(ends)]
    return [f"RFM total {scores}" for scores in reversed(ranges)]
