"""The kinds of run. An entry here makes a kind known to jobs, `basket export` and `basket runs`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Kind:
    """`steps` gives the module of each job step. The function of the step's name takes `target, settings, job`."""

    name: str
    view_prefix: str  # how the names of its views start; the longest match wins
    figures: Mapping[str, str]  # keys of its summary that `basket runs` shows, and what they count
    steps: Mapping[str, str] = field(default_factory=dict)


# In the order in which a job runs them.
KINDS = (
    Kind("mine", "", {"baskets": "baskets", "itemsets": "itemsets", "rules": "rules"}, {"mine": "basket.mine"}),
    Kind(
        "segment",
        "segment",
        {"k": "segments", "customers": "customers"},
        {"segment": "basket.segments.command", "assign": "basket.segments.assign"},
    ),
    Kind("evaluate", "evaluat", {"baskets": "baskets", "rules": "rules"}),
    Kind("evaluate-segments", "segment_evaluations", {"k": "segments", "customers": "customers"}),
)


def kind_of_view(view: str) -> str:
    return max((kind for kind in KINDS if view.startswith(kind.view_prefix)), key=lambda k: len(k.view_prefix)).name
