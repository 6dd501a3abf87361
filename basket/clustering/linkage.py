"""Agglomeration: merge the nearest two clusters until one is left. A linkage says what "nearest" means."""

from __future__ import annotations

from typing import Protocol

import numpy as np
from scipy.spatial.distance import cdist

from basket.clustering.distances import Metric
from basket.clustering.rows import Floats, Ints, blocks
from basket.clustering.spanning_tree import Edges


class Clusters(Protocol):
    """Clusters in numbered slots."""

    def below(self, slot: int) -> Floats:
        """Distances from a slot to all lower slots, in a new array."""

    def merge(self, low: int, high: int) -> Floats:
        """Put the union of two clusters in the slot `high`.

        Returns its distances to the higher slots, or none if a union is never nearer than its parts.
        """

    def keep(self, slots: Ints) -> None:
        """Drop all other slots and renumber these."""


class Centroids:
    """Centroid and Ward linkage, from a mean and a weight for each cluster. Distances are squared."""

    def __init__(self, points: Floats, weights: Floats, *, ward: bool) -> None:
        self.means, self.lightness, self.ward = points - points.mean(axis=0), 0.5 / weights, ward

    def _squares(self, slot: int, others: slice) -> Floats:
        squares = cdist(self.means[slot : slot + 1], self.means[others], "sqeuclidean")[0]
        if self.ward:
            squares /= self.lightness[others] + self.lightness[slot]
        return squares

    def below(self, slot: int) -> Floats:
        return self._squares(slot, slice(slot))

    def merge(self, low: int, high: int) -> Floats:
        share = self.lightness[high] / (self.lightness[low] + self.lightness[high])
        self.means[high] += share * (self.means[low] - self.means[high])
        self.lightness[high] = self.lightness[low] * share
        return self._squares(high, slice(high + 1, None))

    def keep(self, slots: Ints) -> None:
        self.means, self.lightness = self.means[slots], self.lightness[slots]


class Medoids:
    """Medoid linkage. Each point remembers its total distance to its cluster, so a pair is measured once."""

    def __init__(self, points: Floats, weights: Floats, metric: Metric) -> None:
        self.points, self.weights, self.metric = points, weights, metric
        self.medoids, self.totals = points.copy(), np.zeros(len(points))
        self.members = list(np.arange(len(points))[:, None])

    def below(self, slot: int) -> Floats:
        return self.metric.between(self.medoids[slot : slot + 1], self.medoids[:slot])[0]

    def merge(self, low: int, high: int) -> Floats:
        few, many = sorted((self.members[low], self.members[high]), key=len)
        others = self.points[many]
        for block in blocks(len(few), len(many)):
            distances = self.metric.between(self.points[few[block]], others)
            self.totals[few[block]] += distances @ self.weights[many]
            self.totals[many] += self.weights[few[block]] @ distances
        both = self.members[high] = np.concatenate([many, few])
        self.members[low] = both[:0].copy()
        totals = self.totals[both]
        self.medoids[high] = self.points[both[totals <= totals.min() * (1 + 1e-12)].min()]
        return self.metric.between(self.medoids[high : high + 1], self.medoids[high + 1 :])[0]

    def keep(self, slots: Ints) -> None:
        self.medoids, self.members = self.medoids[slots], [self.members[slot] for slot in slots]


class Triangle:
    """Complete and average linkage, from the lower triangle of the distance matrix, stored row by row."""

    def __init__(self, points: Floats, weights: Floats, metric: Metric, *, average: bool) -> None:
        self.weights, self.average = weights.copy(), average
        slots = np.arange(len(points) + 1)
        self.starts = slots * (slots - 1) // 2
        self.cells = np.empty(self.starts[-1])
        self.alive = np.ones(len(points), dtype=bool)
        for block in blocks(len(points), len(points)):
            for slot, row in enumerate(metric.between(points[block], points[: block.stop]), block.start):
                self._row(slot)[:] = row[:slot]

    def _row(self, slot: int) -> Floats:
        return self.cells[self.starts[slot] : self.starts[slot] + slot]

    def below(self, slot: int) -> Floats:
        return self._row(slot).copy()

    def merge(self, low: int, high: int) -> Floats:
        share = self.weights[low] / (self.weights[low] + self.weights[high])
        self.weights[high] += self.weights[low]
        self.alive[low] = False

        def joined(ours: Floats, theirs: Floats) -> Floats:
            return ours + share * (theirs - ours) if self.average else np.maximum(ours, theirs)

        row = self._row(high)
        row[:low] = joined(row[:low], self._row(low))
        between = low + 1 + np.flatnonzero(self.alive[low + 1 : high])
        row[between] = joined(row[between], self.cells[self.starts[between] + low])
        after = self.starts[high + 1 : len(self.alive)][self.alive[high + 1 :]]
        self.cells[after + high] = joined(self.cells[after + high], self.cells[after + low])
        return np.empty(0)  # these linkages never bring a union nearer than its parts were

    def keep(self, slots: Ints) -> None:
        for new, old in enumerate(slots):
            self._row(new)[:] = self._row(old)[slots[:new]]
        self.weights, self.alive = self.weights[slots], self.alive[slots]


def agglomerate(clusters: Clusters, count: int) -> Edges:
    """The merges in order, each as a leaf from either side and their clusters' distance.

    Müllner's generic algorithm: each slot keeps a lower bound on the distance to its nearest lower slot,
    and is searched again only when its bound is the least. It also serves linkages with inversions.
    """
    leaves, dead = np.arange(count), np.zeros(count)  # infinite for a slot that was merged away
    bounds, partners = np.full(count, np.inf), np.full(count, -1)

    def search(slot: int) -> None:
        if slot:
            distances = clusters.below(slot)
            distances += dead[:slot]
            partners[slot] = distances.argmin()
            bounds[slot] = distances[partners[slot]]

    for slot in range(count):
        search(slot)
    left, right = np.empty((2, count - 1), dtype=np.intp)
    heights = np.empty(count - 1)
    for step in range(count - 1):
        while partners[high := int(bounds.argmin())] < 0:
            search(high)
        low = int(partners[high])
        left[step], right[step], heights[step] = leaves[low], leaves[high], bounds[high]
        above = clusters.merge(low, high)
        dead[low] = bounds[low] = np.inf
        partners[(partners == low) | (partners == high)] = -1
        search(high)
        if len(above):
            closer = np.flatnonzero(above + dead[high + 1 :] < bounds[high + 1 :])
            bounds[high + 1 + closer], partners[high + 1 + closer] = above[closer], high
        if len(leaves) > 64 and count - step < 0.7 * len(leaves):
            kept = np.flatnonzero(dead == 0)
            renumbered = np.append(np.cumsum(dead == 0) - 1, -1)
            clusters.keep(kept)
            leaves, dead, bounds, partners = leaves[kept], dead[kept], bounds[kept], renumbered[partners[kept]]
            bounds[0] = np.inf
    return left, right, heights
