"""Names a segment in plain words, from the features that set it apart."""

from __future__ import annotations

from collections import Counter

from basket.segments.order_features import SHARE
from basket.segments.profiles import Profile, Trait

LEAST_CONTRAST = 0.25
USUAL_WORDS = 3
MOST_WORDS = 5
# For a low and a high value.
_OF_ORDER_LINES = {
    "recency": ("recent", "lapsed"),
    "frequency": ("occasional", "frequent"),
    "spend": ("low spend", "high spend"),
    "units": ("few units", "many units"),
    "basket_size": ("small baskets", "large baskets"),
    "order_value": ("small orders", "large orders"),
    "tenure": ("new", "long-standing"),
}


def distinctive(profile: Profile) -> list[Trait]:
    """The features in use on which the segment stands out, strongest first. Lacking a level does not count."""
    traits = [
        trait
        for trait in profile.traits
        if trait.attribute.weight and (trait.contrast if _is_presence(trait) else abs(trait.contrast)) >= LEAST_CONTRAST
    ]
    return sorted(traits, key=lambda trait: -abs(trait.contrast))


def make_labels(profiles: list[Profile], numbers: list[int], *, order_lines: bool) -> list[str]:
    """A different label for each segment: more words are added until the labels differ."""
    lengths = [USUAL_WORDS] * len(profiles)
    for _ in range(USUAL_WORDS, MOST_WORDS + 1):
        labels = [_label(profile, length, order_lines) for profile, length in zip(profiles, lengths, strict=True)]
        uses = Counter(labels)
        lengths = [length + (uses[label] > 1) for length, label in zip(lengths, labels, strict=True)]
    return [label if uses[label] == 1 else f"{label} ({n})" for label, n in zip(labels, numbers, strict=True)]


def _is_presence(trait: Trait) -> bool:
    return trait.level is not None or trait.attribute.name.startswith(SHARE)


def _label(profile: Profile, length: int, order_lines: bool) -> str:
    if not len(profile.members):
        return "nobody's likeliest"
    traits = distinctive(profile)
    if not order_lines:
        return ", ".join(_plain_words(trait) for trait in traits[:length]) or "average"
    habits = [trait for trait in traits if not _is_presence(trait)][:length]
    words = [_shopper_words(trait) for trait in profile.traits if trait in habits]
    favourites = [trait.attribute.name.removeprefix(SHARE) for trait in traits if _is_presence(trait)]
    if favourites:
        words.append("buys " + " and ".join(favourites[: length - 1]))
    return ", ".join(words) or "average"


def _shopper_words(trait: Trait) -> str:
    if trait.attribute.name == "frequency" and trait.contrast < 0 and (trait.centroid or 0) < 1.25:
        return "one-time"
    return _OF_ORDER_LINES[trait.attribute.name][trait.contrast > 0]


def _plain_words(trait: Trait) -> str:
    name = trait.attribute.name
    if trait.level is not None:
        return f"{name} = {trait.level}"
    if trait.attribute.levels == ("false", "true"):
        return name if trait.contrast > 0 else f"not {name}"
    return f"{'high' if trait.contrast > 0 else 'low'} {name}"
