"""Names a segment in plain words, from the features that set it apart."""

from __future__ import annotations

from collections import Counter

from basket.segments.order_features import SHARE
from basket.segments.profiles import Profile, Trait

# Degrees of a trait's contrast.
MILD, CLEAR, EXTREME = 0.15, 0.4, 0.8
USUAL_WORDS = 3
# For a clearly low, mildly low, mildly high and clearly high value.
_OF_ORDER_LINES = {
    "recency": ("recent", "fairly recent", "cooling off", "lapsed"),
    "frequency": ("occasional", "occasional", "regular", "frequent"),
    "spend": ("low spend", "modest spend", "good spend", "high spend"),
    "units": ("few units", "fewer units", "more units", "many units"),
    "order_value": ("small orders", "smaller orders", "larger orders", "large orders"),
    "basket_size": ("small baskets", "smaller baskets", "larger baskets", "large baskets"),
    "tenure": ("new", "fairly new", "established", "long-standing"),
}


def distinctive(profile: Profile) -> list[Trait]:
    """The features in use on which the segment stands out, strongest first. Lacking a level does not count."""
    traits = [
        trait
        for trait in profile.traits
        if trait.attribute.weight
        and (trait.contrast >= 2 * MILD if _is_presence(trait) else abs(trait.contrast) >= MILD)
    ]
    return sorted(traits, key=lambda trait: -abs(trait.contrast))


def make_labels(profiles: list[Profile], numbers: list[int], *, order_lines: bool) -> list[str]:
    """A different label for each segment: those that would be alike get more words, and at last their number."""
    label = _shopper_label if order_lines else _plain_label
    labels = [label(profile, detailed=False) for profile in profiles]
    uses = Counter(labels)
    labels = [label(profile, detailed=uses[short] > 1) for profile, short in zip(profiles, labels, strict=True)]
    labels = [text if len(p.members) else "nobody's likeliest" for p, text in zip(profiles, labels, strict=True)]
    uses = Counter(labels)
    return [text if uses[text] == 1 else f"{text} ({n})" for text, n in zip(labels, numbers, strict=True)]


def _is_presence(trait: Trait) -> bool:
    return trait.level is not None or trait.attribute.name.startswith(SHARE)


def _shopper_label(profile: Profile, *, detailed: bool) -> str:
    """Habits in the order recency, frequency, money, then the favourite categories."""
    traits = distinctive(profile)
    habits = [trait for trait in traits if not _is_presence(trait)]
    favourites = [trait.attribute.name.removeprefix(SHARE) for trait in traits if _is_presence(trait)]
    fourth_is_clear = len(habits) > USUAL_WORDS and abs(habits[USUAL_WORDS].contrast) >= CLEAR and not favourites
    habits = habits[: USUAL_WORDS + (detailed or fourth_is_clear)]
    words = [_shopper_words(trait, detailed) for trait in profile.traits if trait in habits]
    words.sort(key=lambda word: not word.endswith("new"))  # being new explains the rest
    if favourites:
        words.append("buys " + " and ".join(favourites[: 2 + detailed]))
    return ", ".join(words) or "average"


def _shopper_words(trait: Trait, detailed: bool) -> str:
    if trait.attribute.name == "frequency" and trait.contrast < 0 and (trait.centroid or 0) < 1.25:
        return "one-time"
    words = _OF_ORDER_LINES[trait.attribute.name][sum(trait.contrast > edge for edge in (-CLEAR, 0, CLEAR))]
    return f"very {words}" if detailed and abs(trait.contrast) >= EXTREME and words != "lapsed" else words


def _plain_label(profile: Profile, *, detailed: bool) -> str:
    traits = distinctive(profile)[: USUAL_WORDS + 2 * detailed]
    return ", ".join(_plain_words(trait, detailed) for trait in traits) or "average"


def _plain_words(trait: Trait, detailed: bool) -> str:
    name, strength = trait.attribute.name, abs(trait.contrast)
    if trait.level is not None:
        return f"{name} = {trait.level}"
    if trait.attribute.levels == ("false", "true"):
        return name if trait.contrast > 0 else f"not {name}"
    degree = "fairly " if strength < CLEAR else "very " if detailed and strength >= EXTREME else ""
    return f"{degree}{'high' if trait.contrast > 0 else 'low'} {name}"
