"""Single linkage in linear memory: its merges are the edges of a minimum spanning tree, shortest first."""

from __future__ import annotations

import numpy as np

from basket.clustering.distances import Metric
from basket.clustering.neighbors import Index, join_groups, nearest_outsider
from basket.clustering.rows import Floats, Ints

Edges = tuple[Ints, Ints, Floats]
LOW_COLUMNS = 5  # up to here, searching a k-d tree beats comparing all pairs
NEIGHBORS = 12


def is_fast(metric: Metric, points: Floats) -> bool:
    return metric.power is not None and points.shape[1] <= LOW_COLUMNS


def shortest_links(points: Floats, metric: Metric) -> Edges:
    """Edges that hold a minimum spanning tree, shortest first. Some may close a cycle of equal lengths."""
    left, right, lengths = (_boruvka if is_fast(metric, points) else _prim)(points, metric)
    order = np.argsort(lengths, kind="stable")
    return left[order], right[order], lengths[order]


def _prim(points: Floats, metric: Metric) -> Edges:
    """Grow one tree. The points outside it stay packed at the front, so that each step scans only them."""
    outside, ids = points.copy(), np.arange(len(points))
    gaps, sources = np.full(len(points), np.inf), np.zeros(len(points), dtype=np.intp)
    for count in range(len(points) - 1, 0, -1):
        distances = metric.between(outside[count : count + 1], outside[:count])[0]
        closer = np.flatnonzero(distances < gaps[:count])
        gaps[closer], sources[closer] = distances[closer], ids[count]
        best, last = int(gaps[:count].argmin()), count - 1
        outside[[best, last]] = outside[[last, best]]
        for column in (ids, gaps, sources):
            column[best], column[last] = column[last], column[best]
    return sources[:-1], ids[:-1], gaps[:-1]


def _boruvka(points: Floats, metric: Metric) -> Edges:
    """Join every group to its nearest, round by round, from lists of neighbours for as long as they tell."""
    index = Index(points, metric)
    order, everyone = index.order, np.arange(len(points))
    near_gaps, near = index.query(points[order], min(NEIGHBORS, len(points)))
    points, near = points[order], np.argsort(order)[near]
    groups: Ints = everyone
    edges: list[Edges] = [(everyone[:0], everyone[:0], np.empty(0))]
    while (count := int(groups.max()) + 1) > 1:
        outside = groups[near] != groups[:, None]
        column, listed = outside.argmax(axis=1), outside.any(axis=1)
        # A point with no outsider in its list has none nearer than the list's end.
        gaps, found = np.where(listed, near_gaps[everyone, column], near_gaps[:, -1]), near[everyone, column]
        leaders = _least_of_each(gaps, groups, count)
        leaders = leaders[listed[leaders]]
        if len(leaders) < count / 8:
            gaps, found = nearest_outsider(points, groups, metric)
            leaders = _least_of_each(gaps, groups, count)
        edges.append((order[leaders], order[found[leaders]], gaps[leaders]))
        groups = join_groups(groups, leaders, found[leaders])
    left, right, lengths = zip(*edges, strict=True)
    return np.concatenate(left), np.concatenate(right), np.concatenate(lengths)


def _least_of_each(values: Floats, groups: Ints, count: int) -> Ints:
    least = np.full(count, np.inf)
    np.minimum.at(least, groups, values)
    winners = np.flatnonzero(values == least[groups])
    return winners[np.unique(groups[winners], return_index=True)[1]]
