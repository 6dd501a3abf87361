"""Gives segments their numbers, and keeps them from one fit of a name to the next."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from basket.clustering.rows import Floats, Ints

LEAST_OVERLAP = 1 / 3  # shared customers over the customers of either


def number_segments(clusters: Ints, worth: Floats, guides: Sequence[Ints], last_number: int) -> list[int]:
    """The number of each cluster. A guide is each customer's earlier segment: -1 for noise, 0 if unknown.

    A cluster that the best guide finds again keeps its number. The others get numbers that the name has never used,
    in the order of their `worth`, so that a campaign aimed at a number never hits different people.
    """
    found = (_found_again(clusters[before != 0], before[before != 0]) for before in guides if before.any())
    numbers: dict[int, int] = max(found, key=len, default={})
    for cluster in np.argsort(-worth, kind="stable").tolist():
        if cluster not in numbers:
            numbers[cluster] = last_number = last_number + 1
    return [numbers[cluster] for cluster in range(len(worth))]


def _found_again(now: Ints, before: Ints) -> dict[int, int]:
    (clusters, rows), (segments, columns) = (np.unique(side, return_inverse=True) for side in (now, before))
    shared = np.zeros((len(clusters), len(segments)), dtype=np.float32)
    np.add.at(shared, (rows, columns), 1)
    overlap = shared / (shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared)
    overlap[(overlap <= LEAST_OVERLAP) | (clusters[:, None] < 0) | (segments < 0)] = 0
    pairs = zip(*linear_sum_assignment(overlap, maximize=True), strict=True)
    return {int(clusters[row]): int(segments[column]) for row, column in pairs if overlap[row, column]}
