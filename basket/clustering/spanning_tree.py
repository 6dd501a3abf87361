"""Single linkage in linear memory: its merges are the edges of a minimum spanning tree, shortest first."""

from __future__ import annotations

import numpy as np

from basket.clustering.distances import Metric
from basket.clustering.neighbors import Index, has_tree, join_groups, nearest_outsider
from basket.clustering.rows import Flags, Floats, Ints

Edges = tuple[Ints, Ints, Floats]
LOW_COLUMNS = 5  # up to here, searching a k-d tree beats comparing all pairs
MOST_PAIRED_ROWS = 100_000  # and past here, it does so on any columns that a tree takes
NEIGHBORS = 12


def is_fast(metric: Metric, points: Floats) -> bool:
    return metric.power is not None and points.shape[1] <= LOW_COLUMNS


def shortest_links(points: Floats, metric: Metric, cores: Floats | None = None) -> Edges:
    """Edges that hold a minimum spanning tree, shortest first. Some may close a cycle of equal lengths.

    With `cores`, no link is shorter than the core distance of either end.
    """
    searches = is_fast(metric, points) or (has_tree(metric, points) and len(points) > MOST_PAIRED_ROWS)
    left, right, lengths = (_boruvka if searches else _prim)(
        points, metric, np.zeros(len(points)) if cores is None else cores
    )
    order = np.argsort(lengths, kind="stable")
    return left[order], right[order], lengths[order]


def _prim(points: Floats, metric: Metric, cores: Floats) -> Edges:
    """Grow one tree. The points outside it stay packed at the front, so that each step scans only them."""
    outside, ids, cores = points.copy(), np.arange(len(points)), cores.copy()
    gaps, sources = np.full(len(points), np.inf), np.zeros(len(points), dtype=np.intp)
    for count in range(len(points) - 1, 0, -1):
        distances = metric.between(outside[count : count + 1], outside[:count])[0]
        near = np.flatnonzero(distances < gaps[:count])
        lengths = np.maximum(np.maximum(distances[near], cores[near]), cores[count])
        shorter = lengths < gaps[near]
        gaps[near[shorter]], sources[near[shorter]] = lengths[shorter], ids[count]
        best, last = int(gaps[:count].argmin()), count - 1
        outside[[best, last]] = outside[[last, best]]
        for column in (ids, gaps, sources, cores):
            column[best], column[last] = column[last], column[best]
    return sources[:-1], ids[:-1], gaps[:-1]


def _boruvka(points: Floats, metric: Metric, cores: Floats) -> Edges:
    """Join every group to its nearest, round by round, from lists of neighbours for as long as they tell."""
    index = Index(points, metric)
    order, everyone = index.order, np.arange(len(points))
    near_gaps, near = index.query(points[order], min(NEIGHBORS, len(points)))
    points, cores, near = points[order], cores[order], np.argsort(order)[near]
    unlisted = np.maximum(near_gaps[:, -1], cores)  # no link to a point beyond the list is shorter
    near_gaps = np.maximum(np.maximum(near_gaps, cores[near]), cores[:, None])
    groups: Ints = everyone
    edges: list[Edges] = [(everyone[:0], everyone[:0], np.empty(0))]
    while (count := int(groups.max()) + 1) > 1:
        outward = np.where(groups[near] != groups[:, None], near_gaps, np.inf)
        column = outward.argmin(axis=1)
        gaps, found = outward[everyone, column], near[everyone, column]
        leaders = _proven_leaders(gaps, unlisted, groups, count)
        if len(leaders) < count / 8:
            distances, nearest = nearest_outsider(points, groups, metric)
            unlisted = np.maximum(unlisted, distances)
            lengths = np.maximum(np.maximum(distances, cores[nearest]), cores)
            gaps, found = np.minimum(gaps, lengths), np.where(lengths < gaps, nearest, found)
            leaders = _proven_leaders(gaps, unlisted, groups, count)
        if len(leaders) < count / 8:
            leaders = _least_of_each(gaps, groups, count)
            for group, leader in enumerate(leaders.tolist()):
                asking = np.flatnonzero((groups == group) & (unlisted < gaps[leader]))
                if link := _shorter_link(points, cores, asking, groups != group, gaps[leader], metric):
                    leaders[group], found[link[0]], gaps[link[0]] = link
        edges.append((order[leaders], order[found[leaders]], gaps[leaders]))
        groups = join_groups(groups, leaders, found[leaders])
    left, right, lengths = (np.concatenate(parts) for parts in zip(*edges, strict=True))
    return left, right, lengths


def _proven_leaders(gaps: Floats, unlisted: Floats, groups: Ints, count: int) -> Ints:
    """The point with each group's shortest known link, where no link that is not yet known can be shorter."""
    leaders, bounds = _least_of_each(gaps, groups, count), np.full(count, np.inf)
    np.minimum.at(bounds, groups, unlisted)
    return leaders[gaps[leaders] <= bounds]


def _shorter_link(
    points: Floats, cores: Floats, asking: Ints, outside: Flags, length: float, metric: Metric
) -> tuple[int, int, float] | None:
    """The shortest link from `asking` to the `outside`, if that is below `length`.

    A nearest point with a large core distance can hide a better one, so such points are ruled out in turn.
    """
    link = None
    while len(asking) and len(others := np.flatnonzero(outside & (cores < length))):
        distances, nearest = Index(points[others], metric).nearest(points[asking], length)
        bounds = np.maximum(distances, cores[asking])
        lengths = np.maximum(bounds, cores[others[nearest]])
        if lengths[best := lengths.argmin()] < length:
            length = float(lengths[best])
            link = int(asking[best]), int(others[nearest[best]]), length
        asking = asking[bounds < length]
    return link


def _least_of_each(values: Floats, groups: Ints, count: int) -> Ints:
    least = np.full(count, np.inf)
    np.minimum.at(least, groups, values)
    winners = np.flatnonzero(values == least[groups])
    return winners[np.unique(groups[winners], return_index=True)[1]]


def number_merges(edges: Edges, weights: Floats) -> Floats:
    """Turn links between leaves into merges of numbered clusters; merge i makes cluster `leaves + i`."""
    parents, sizes = list(range(len(weights))), weights.tolist()

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    merges = np.empty((len(weights) - 1, 4))
    for one, other, height in zip(*(column.tolist() for column in edges), strict=True):
        left, right = sorted((root(one), root(other)))
        if left != right:
            node = parents[left] = parents[right] = len(parents)
            parents.append(node)
            sizes.append(sizes[left] + sizes[right])
            merges[node - len(weights)] = left, right, height, sizes[node]
    return merges
