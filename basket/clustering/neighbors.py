"""Nearest-neighbour search in linear memory, under any distance."""

from __future__ import annotations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from basket.clustering.distances import Metric
from basket.clustering.rows import Floats, Ints, blocks

TREE_COLUMNS = 16  # beyond this, a k-d tree visits nearly every point
SMALL_SET = 256


def has_tree(metric: Metric, points: Floats) -> bool:
    return metric.power is not None and points.shape[1] <= TREE_COLUMNS


class Index:
    """Prepared points, searched by a k-d tree where the distance allows and block by block otherwise."""

    def __init__(self, points: Floats, metric: Metric) -> None:
        self.points = points
        self.metric = metric
        self.tree = None
        if has_tree(metric, points) and len(points) > 32:
            self.tree = cKDTree(points, balanced_tree=False)

    @property
    def order(self) -> Ints:
        """An order of the points in which neighbours are close, so that searches hit the cache."""
        return np.arange(len(self.points)) if self.tree is None else self.tree.indices

    def query(self, points: Floats, k: int, within: float = np.inf) -> tuple[Floats, Ints]:
        """Distances and indices of the `k` nearest; infinity and -1 where fewer lie `within`, inclusive."""
        if self.tree is None:
            distances, found = self._scan(points, k)
        else:
            cosine = self.metric.name == "cosine"
            reach = np.sqrt(2 * within) if cosine else within
            distances, found = self.tree.query(
                points,
                k=np.arange(1, k + 1),
                p=self.metric.power,
                distance_upper_bound=reach * (1 + 1e-9) + 1e-30,  # the tree's bound is exclusive
                workers=-1 if len(points) > 4096 else 1,
            )
            if cosine:
                distances = distances**2 / 2
        distances[distances > within] = np.inf
        found[np.isinf(distances)] = -1
        return distances, found

    def nearest(self, points: Floats, within: float = np.inf) -> tuple[Floats, Ints]:
        distances, found = self.query(points, 1, within)
        return distances[:, 0], found[:, 0]

    def _scan(self, points: Floats, k: int) -> tuple[Floats, Ints]:
        distances = np.full((len(points), k), np.inf)
        found = np.full((len(points), k), -1)
        k = min(k, len(self.points))
        for block in blocks(len(points), len(self.points)):
            gaps = self.metric.between(points[block], self.points)
            if k == 1:
                near = gaps.argmin(axis=1)[:, None]
            else:
                near = np.argpartition(gaps, k - 1, axis=1)[:, :k]
                near = np.take_along_axis(near, np.take_along_axis(gaps, near, 1).argsort(axis=1), 1)
            distances[block, :k], found[block, :k] = np.take_along_axis(gaps, near, 1), near
        return distances, found


def nearest_outsider(points: Floats, groups: Ints, metric: Metric, within: float = np.inf) -> tuple[Floats, Ints]:
    """For each point, the nearest point of another group; infinity and -1 if none lies `within`.

    The groups are halved again and again and each half is searched from the other, so no point
    wades through the members of its own group.
    """
    distances = np.full(len(points), np.inf)
    found = np.full(len(points), -1)

    def offer(asking: Ints, gaps: Floats, answers: Ints) -> None:
        better = (gaps < distances[asking]) & (gaps <= within)
        distances[asking[better]], found[asking[better]] = gaps[better], answers[better]

    pending = [np.arange(len(points))]
    while pending:
        members = pending.pop()
        _, local, sizes = np.unique(groups[members], return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            continue
        if len(members) <= SMALL_SET:
            gaps = metric.between(points[members], points[members])
            gaps[local[:, None] == local] = np.inf
            offer(members, gaps.min(axis=1), members[gaps.argmin(axis=1)])
            continue
        on_left = _left_half(points[members], local, sizes)
        small, large = sorted((members[on_left], members[~on_left]), key=len)
        pending += [small, large]
        gaps, near = Index(points[large], metric).nearest(points[small], within)
        offer(small, gaps, large[near])
        reached = small[near >= 0]
        if len(reached):
            gaps, near = Index(points[reached], metric).nearest(points[large], within)
            offer(large, gaps, reached[near])
    return distances, found


def _left_half(points: Floats, groups: Ints, sizes: Ints) -> np.ndarray:
    """Whole groups that hold about half of the points, split along the widest column."""
    if sizes.max() * 2 >= len(points):
        return groups == sizes.argmax()
    values = np.nan_to_num(points)
    order = np.argsort(np.bincount(groups, values[:, np.ptp(values, axis=0).argmax()]) / sizes)
    left = np.zeros(len(sizes), dtype=bool)
    left[order[np.cumsum(sizes[order]) <= len(points) / 2]] = True
    return left[groups]


def join_groups(groups: Ints, left: Ints, right: Ints) -> Ints:
    """The groups after those of each pair of points (`left`, `right`) are made one."""
    ours, theirs = groups[left], groups[right]
    apart = ours != theirs
    count = int(groups.max()) + 1
    links = coo_array((np.ones(apart.sum(), dtype=bool), (ours[apart], theirs[apart])), shape=(count, count))
    return connected_components(links, directed=False)[1][groups]
