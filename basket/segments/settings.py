"""The checked settings of basket segment and basket assign."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from basket.clustering.base import above, one_of
from basket.clustering.distances import METRICS, require_euclidean
from basket.clustering.gaussian import COVARIANCES
from basket.clustering.hierarchical import ROW_LIMITS
from basket.clustering.scaling import SCALES
from basket.clustering.selection import CRITERIA
from basket.errors import InputError
from basket.lines.settings import LineSettings
from basket.settings import DEFAULT_SCHEMA, Settings, flag

METHODS = ("kmeans", "kmedoids", "hierarchical", "dbscan", "gaussian", "naive-bayes", "fuzzy")
MAX_K = 1000
_WITH_K = tuple(method for method in METHODS if method != "dbscan")
_METHODS_OF_FLAG = {
    **dict.fromkeys(("k", "min_k", "max_k", "choose_by"), _WITH_K),
    **dict.fromkeys(("linkage", "height"), ("hierarchical",)),
    **dict.fromkeys(("eps", "min_neighbors"), ("dbscan",)),
    "covariance": ("gaussian",),
    "fuzziness": ("fuzzy",),
    "restarts": ("kmeans", "kmedoids", "gaussian", "naive-bayes", "fuzzy"),
}
_CHOICES: dict[str, Collection[str]] = {
    "method": METHODS,
    "metric": METRICS,
    "linkage": ROW_LIMITS,
    "covariance": COVARIANCES,
    "choose_by": CRITERIA,
    "nominal_as": ("match", "one-hot"),
}


@dataclass(frozen=True, kw_only=True)
class SegmentSettings(LineSettings):
    """Lists may be comma-separated text. `ordinal`, `weight` and `scale` take "name=value" texts or a dict."""

    category: str | None = None
    as_of: str | date | None = None
    id: str | None = None
    features: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    ordinal: tuple[str, ...] | dict[str, Any] = ()
    truth: str | None = None

    scale: tuple[str, ...] | dict[str, str] = ()
    weight: tuple[str, ...] | dict[str, float] = ()
    nominal_as: str = "match"
    pca: float | None = None
    select_features: bool = False

    method: str = "kmeans"
    metric: str | None = None
    power: float | None = None
    k: int | None = None
    min_k: int | None = None
    max_k: int | None = None
    choose_by: str | None = None
    linkage: str | None = None
    height: float | None = None
    eps: float | None = None
    min_neighbors: int | None = None
    covariance: str | None = None
    fuzziness: float | None = None
    restarts: int | None = None
    stability: int = 0
    seed: int = 0

    def check(self) -> None:
        super().check()
        for name, known in _CHOICES.items():
            if getattr(self, name) is not None:
                one_of(flag(name), getattr(self, name), known)
        for name, methods in _METHODS_OF_FLAG.items():
            if getattr(self, name) is not None and self.method not in methods:
                remedy = f"Pass --method {methods[0]}, or leave" if len(methods) == 1 else "Leave"
                raise InputError(f"--method {self.method} has no use for {flag(name)}. {remedy} the flag out.")
        self._check_numbers()
        self._check_distance()
        parse_day(self.as_of)
        self.orders()
        for scale in self.scales().values():
            one_of("--scale", scale, SCALES)

    def _check_numbers(self) -> None:
        self.require_at_least(1, "k", "min_k", "max_k", "restarts", "power")
        self.require_at_least(0, "min_neighbors", "stability", "seed")
        for name, bound in {"eps": 0, "height": 0, "pca": 0, "fuzziness": 1, "power": 0}.items():
            if getattr(self, name) is not None:
                above(flag(name), getattr(self, name), bound)
        for name in ("k", "min_k", "max_k"):
            self.refuse_both(name, "height")
            if name != "k":
                self.refuse_both("k", name)
            if (getattr(self, name) or 0) > MAX_K:
                raise InputError(f"{flag(name)} {getattr(self, name)} is too large. Pass at most {MAX_K}.")
        if self.min_k and self.max_k and self.min_k > self.max_k:
            raise InputError(f"--min-k {self.min_k} is above --max-k {self.max_k}. Swap them.")
        if self.pca is not None and self.pca > 1 and self.pca % 1:
            raise InputError(f"--pca {self.pca} is neither a number of components nor a share below 1.")
        if self.choose_by == "bic" and self.method not in ("gaussian", "naive-bayes"):
            raise InputError("--choose-by bic needs a likelihood. Pass --method gaussian or naive-bayes.")

    def _check_distance(self) -> None:
        if self.method in ("kmeans", "gaussian", "fuzzy"):
            require_euclidean(f"--method {self.method}", self.distance)
        if self.linkage in ("ward", "centroid"):
            require_euclidean(f"--linkage {self.linkage}", self.distance)
        if (self.power is None) == (self.metric == "minkowski"):
            raise InputError("--metric minkowski and --power go together, as in --metric minkowski --power 3.")
        if self.method == "naive-bayes" and (self.metric or self.pca or self.scale):
            raise InputError(
                "--method naive-bayes counts categories, so it cannot use a distance, a scale or PCA. "
                "Leave out --metric, --scale and --pca."
            )
        if self.pca is not None and self.distance in ("gower", "jaccard"):
            raise InputError(f"--metric {self.metric} needs the features themselves. Leave out --pca.")
        if self.distance == "jaccard" and set(self.scales().values()) - {"auto", "none"}:
            raise InputError("--metric jaccard asks only whether a value is zero. Leave out --scale.")
        fits_own_scale = self.method == "gaussian" and self.covariance != "spherical" and self.pca is None
        weighted = set(self.weights().values()) - {0, 1}
        if weighted and (fits_own_scale or self.method == "naive-bayes" or self.distance == "jaccard"):
            chosen = "--metric jaccard" if self.distance == "jaccard" else f"--method {self.method}"
            raise InputError(f"{chosen} cannot weigh features. Leave out --weight, or pass 0 to drop a feature.")

    @property
    def distance(self) -> str:
        return self.metric or ("gower" if self.method == "naive-bayes" else "euclidean")

    def scales(self) -> dict[str, str]:
        """By feature; the key "" holds the scale of the others."""
        if isinstance(self.scale, dict):
            return self.scale
        return {name: scale for name, _, scale in (str(text).rpartition("=") for text in self.scale)}

    def weights(self) -> dict[str, float]:
        pairs = self.weight.items() if isinstance(self.weight, dict) else _split(self.weight, last=True)
        weights = {}
        for name, given in pairs:
            try:
                weights[name] = float(given)
            except (TypeError, ValueError):
                weights[name] = math.nan
            if not name or not 0 <= weights[name] <= 1e6:
                raise InputError('--weight needs a feature and a number from 0 to a million, as in "spend=2".')
        return weights

    def orders(self) -> dict[str, tuple[str, ...]]:
        """The levels of each ordinal feature, lowest first."""
        pairs = self.ordinal.items() if isinstance(self.ordinal, dict) else _split(self.ordinal, last=False)
        orders = {}
        for name, given in pairs:
            levels = orders[name] = comma_list([given]) if isinstance(given, str) else tuple(map(str, given))
            if len(set(levels)) < max(2, len(levels)):
                raise InputError(f'--ordinal "{name}" needs its levels once each, lowest first: "size=S,M,L".')
        return orders


@dataclass(frozen=True, kw_only=True)
class AssignSettings(Settings):
    """With no table or query, the source of the fit is read again. The columns are those of the fit."""

    name: str | None = None
    table: Any = None
    query: str | None = None
    where: str | None = None
    as_of: str | date | None = None
    update: bool = False
    results: Any = None
    schema: str = DEFAULT_SCHEMA
    stream: bool = False
    memory_limit: str | None = None
    threads: int | None = None

    def check(self) -> None:
        self.refuse_both("table", "query")
        parse_day(self.as_of)


def parse_day(day: str | date | None) -> date | None:
    if isinstance(day, str):
        try:
            return date.fromisoformat(day)
        except ValueError:
            raise InputError(f'--as-of "{day}" is not a date. Write it like 2024-03-31.') from None
    return day.date() if isinstance(day, datetime) else day


def comma_list(texts: Collection[str], whole: Collection[str] = ()) -> tuple[str, ...]:
    """The comma-separated parts of the texts; one of `whole` is a name with a comma in it."""
    parts = ([text] if text in whole else map(str.strip, str(text).split(",")) for text in texts)
    return tuple(part for some in parts for part in some if part)


def _split(texts: tuple[str, ...], *, last: bool) -> list[tuple[str, str]]:
    return [(str(text).rpartition("=") if last else str(text).partition("="))[::2] for text in texts]
