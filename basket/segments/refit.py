"""What a fit takes over from the last run of its name, so that segments hold from one quarter to the next."""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from basket.clustering import KMeans, KMedoids, scores
from basket.clustering.base import SoftClusterer
from basket.clustering.rows import Floats, Ints
from basket.errors import InputError
from basket.lines.source import Source
from basket.runs.kinds import SEGMENT
from basket.runs.perform import Workspace
from basket.runs.runs import published_runs
from basket.runs.summaries import RefitSummary
from basket.segments import stored
from basket.segments.encoding import Encoder
from basket.segments.features import Features
from basket.segments.numbering import number_segments
from basket.segments.settings import Encoding, Method, SegmentSettings
from basket.segments.stored import StoredRun

log = logging.getLogger("basket")

MORE_MOVES = 1.1  # times the moves under the earlier model
CLEARLY_TIGHTER = 0.9  # times its sum of squares
_HELD = (KMeans, KMedoids, SoftClusterer)  # the models of the others are the earlier customers themselves
_FEATURE_ROLES = ("quantity", "price", "amount", "time", "category")
# A user who changes one of these asks for other segments.
_SHAPING = {*Encoding.options(), *Method.options(), "category", "nominal", "ordinal", "exclude", "choose_by"} - {
    "stability"
}


def last_run(workspace: Workspace, name: str) -> StoredRun | None:
    with workspace.earlier_results() as results:
        runs = [] if results is None else published_runs(results, SEGMENT, name)
        return stored.load(results, runs[0]) if results and runs else None


def continues(earlier: StoredRun, settings: SegmentSettings, *, order_lines: bool) -> bool:
    """Whether these settings ask for the same segments on later data."""
    now, then = settings.stored(), SegmentSettings(table="").stored() | earlier.run.settings
    compared = _SHAPING | ({"features"} if settings.features else set())
    same_source = order_lines == (earlier.run.summary["source"] == "order lines")
    return same_source and not settings.fresh and all(now[name] == then[name] for name in compared)


def with_features_of(earlier: StoredRun, settings: SegmentSettings, source: Source) -> SegmentSettings:
    """The settings with the earlier --features, if none are given now and the table still has those."""
    named = earlier.run.settings["features"]
    columns = {column.name.casefold() for column in source.columns}
    recipe, attributes = earlier.model.recipe, earlier.model.encoder.attributes
    roles = recipe.get("roles", {})
    needed = [roles[role] for role in _FEATURE_ROLES if roles.get(role) not in (None, "none")]
    needed += [attribute.name for attribute in attributes if not roles]
    if settings.features or not named or not {str(name).casefold() for name in needed} <= columns:
        return settings
    log.info("Kept --features %s from run %d. Pass --fresh for the default ones.", ",".join(named), earlier.run.run_id)
    return replace(settings, features=tuple(named))


@dataclass(frozen=True)
class Before:
    """Today's customers as the earlier run sees them. Segments are -1 for noise, and 0 if unknown."""

    earlier: StoredRun
    rows: Ints  # in the earlier run, or -1
    were_in: Ints
    by_model: Ints | None  # where its model puts them by today's features, if it can read those

    @classmethod
    def of(cls, earlier: StoredRun, features: Features) -> Before:
        model, rows, by_model = earlier.model, earlier.rows_of(features.ids), None
        if features.fits(model.encoder.attributes):
            with suppress(InputError):  # values that the old model cannot take must not stop a refit
                points, _ = model.encoder.spaces(features.values(model.encoder.attributes))
                by_model = model.segments_of(model.estimator.predict(points))
        return cls(earlier, rows, np.where(rows >= 0, earlier.segments()[rows], 0), by_model)

    @property
    def guides(self) -> list[Ints]:
        """What tells the earlier segments again. Customers drift while segments stay, so the model comes first."""
        return [self.were_in] if self.by_model is None else [self.by_model, self.were_in]

    def has_features(self, features: Features) -> bool:
        names = [[a.name for a in side.attributes] for side in (features, self.earlier.model.encoder)]
        return self.by_model is not None and names[0] == names[1]

    def start(self) -> Ints | None:
        """The clusters from which a refit starts; None if the last has no customer left."""
        assert self.by_model is not None
        clusters = self.earlier.model.clusters_of(self.by_model)
        return clusters if clusters.max() + 1 == len(self.earlier.model.numbers) > 0 else None

    def keeps_boundaries(self, encoder: Encoder, vectors: Floats, clusters: Ints, k: int) -> bool:
        """Whether the earlier model should stay, as a refit to `clusters` moves more customers for little gain.

        On a continuum, many sets of boundaries fit about as well, and a refit would wander among them.
        """
        model = self.earlier.model
        same_levels = [a.levels for a in encoder.attributes] == [a.levels for a in model.encoder.attributes]
        if not (isinstance(model.estimator, _HELD) and same_levels and k == len(model.numbers)):
            return False
        assert self.by_model is not None
        held = model.clusters_of(self.by_model)
        segments = np.array(number_segments(clusters, np.zeros(k), self.guides, model.last_number))[clusters]
        by_refit, by_model = (((self.rows >= 0) & (now != self.were_in)).sum() for now in (segments, self.by_model))
        if by_refit <= MORE_MOVES * by_model or not np.bincount(held, minlength=k).all():
            return False
        return scores.sum_of_squares(vectors, clusters) > CLEARLY_TIGHTER * scores.sum_of_squares(vectors, held)

    def changed_after(self) -> Ints | None:
        return None if self.by_model is None else self.earlier.changed_after(self.rows, self.by_model != self.were_in)

    def summary(self, segments: Ints, by_k: dict[int, float], *, continued: bool, held: bool) -> RefitSummary:
        """`by_k` has the criterion of each k that was tried."""
        moved = (self.rows >= 0) & (segments != self.were_in)
        by_boundaries = None if self.by_model is None else int((moved & (self.by_model == self.were_in)).sum())
        return {
            "earlier_run_id": self.earlier.run.run_id,
            "earlier_k": len(self.earlier.model.numbers),
            "earlier_score": by_k.get(len(self.earlier.model.numbers)),
            "kept_features": continued,
            "kept_boundaries": held,
            "moved_customers": int(moved.sum()),
            "moved_by_boundaries": by_boundaries,
        }
