"""Checked input, reduced to its distinct rows in an order that does not depend on the order given."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array, issparse

from basket.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
T = TypeVar("T")

MOST_THREADS = 4  # each holds copies of a column
LARGEST_VALUE = 1e100  # sums of squares must stay finite
BLOCK_CELLS = 1 << 17  # a megabyte of doubles stays in the cache


class NotNumbersError(InputError, TypeError):
    """scikit-learn's callers expect a TypeError for objects, and a ValueError for text."""


def blocks(count: int, width: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Slices of `count` rows, each small enough to hold `width` numbers a row."""
    step = max(1, cells // max(1, width))
    for start in range(0, count, step):
        yield slice(start, min(count, start + step))


def as_matrix(data: ArrayLike, *, allow_missing: bool = False, order: Literal["C", "K"] = "C") -> Floats:
    """`data` as a float64 matrix with finite values; NaN stands for a missing value where allowed."""
    if issparse(data):
        raise InputError("A sparse matrix is not supported. Pass X.toarray().")
    try:
        given = np.asarray(data)
        if given.dtype.kind == "c":
            raise ValueError("Complex data not supported")
        matrix = np.asarray(given, dtype=np.float64, order=order)
    except (TypeError, ValueError) as error:
        raise NotNumbersError(f"The data must be a table of numbers ({error}). Encode text first.") from error
    if matrix.ndim != 2:
        raise InputError(f"Reshape your data of shape {matrix.shape} to a row per object and a column per attribute.")
    if not matrix.size:
        raise InputError(
            f"The data has 0 {'feature' if len(matrix) else 'sample'}(s) (shape={matrix.shape}) while a minimum of 1 "
            "is required. Pass at least one row and one column."
        )
    if matrix.min() > -LARGEST_VALUE and matrix.max() < LARGEST_VALUE:
        return matrix
    names = list(getattr(data, "columns", range(matrix.shape[1])))
    for name, column in zip(names, matrix.T, strict=True):
        if (np.abs(column) >= LARGEST_VALUE).any():
            raise InputError(
                f'Column "{name}" holds a value that is infinite or beyond {LARGEST_VALUE:g}. '
                "Correct it or leave that row out."
            )
        if not allow_missing and np.isnan(column).any():
            raise InputError(
                f'Column "{name}" has missing values (NaN). Fill them, or use the Gower distance or a '
                "naive Bayes mixture, which leave them out."
            )
    return matrix


@dataclass(frozen=True)
class Rows:
    """Distinct `points`, the `weights` of their repeats, and for each given row its point (`inverse`).

    A row of weight 0 has no point (-1). `start` gives each point a cluster (or -1) from which a fit begins,
    in place of its random restarts.
    """

    points: Floats
    weights: Floats
    inverse: Ints
    start: Ints | None = None

    def __len__(self) -> int:
        return len(self.points)

    def require(self, k: int) -> None:
        if k > len(self):
            found = "is only 1 distinct row" if len(self) == 1 else f"are only {len(self)} distinct rows"
            raise InputError(f"Cannot make {k} clusters: there {found}. Ask for at most {len(self)}.")

    def of_points(self, labels: Ints) -> Ints:
        """The label of each point, from those of the given rows."""
        by_point = np.empty(len(self), dtype=np.int32)
        by_point[self.inverse] = labels
        return by_point

    def start_centers(self, k: int) -> Floats:
        assert self.start is not None
        return group_means(self.points, self.weights * (self.start >= 0), np.maximum(self.start, 0), k)

    def sample(self, size: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """About `size` points, with weights that make them stand for all. Heavy points are always in."""
        return importance_sample(self.weights, self.weights, size, rng)


def importance_sample(weights: Floats, importance: Floats, size: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Priority sampling (Duffield, Lund and Thorup): `size` indices and their unbiased weights."""
    if len(weights) <= size:
        return np.arange(len(weights)), weights
    priority = importance / (1 - rng.random(len(weights)))
    top = np.argpartition(-priority, size)
    chosen = np.sort(top[:size])
    return chosen, weights[chosen] * np.maximum(1, priority[top[size]] / importance[chosen])


def collapse(matrix: Floats, sample_weight: ArrayLike | None = None) -> Rows:
    """Sort rows by a hash of their values and merge the equal ones."""
    weights = None if sample_weight is None else np.asarray(sample_weight, dtype=np.float64)
    if weights is not None:
        if weights.shape != (len(matrix),) or not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
            raise InputError(
                f"sample_weight must hold {len(matrix)} weights, one for each row: none negative, and not all zero."
            )
        if not weights.all():
            rows, point_of_row = collapse(matrix[weights > 0], weights[weights > 0]), np.full(len(matrix), -1)
            point_of_row[weights > 0] = rows.inverse
            return Rows(rows.points, rows.weights, point_of_row)
    keys = _hashes(matrix)
    order = np.argsort(keys)
    keys = keys[order]
    first = np.ones(len(matrix), dtype=bool)
    tied = np.flatnonzero(keys[1:] == keys[:-1])
    for block in blocks(len(tied), matrix.shape[1]):
        at = tied[block]
        first[at + 1] = (_bits(matrix[order[at]]) != _bits(matrix[order[at + 1]])).any(axis=1)
    inverse = np.empty(len(matrix), dtype=np.intp)
    inverse[order] = np.cumsum(first) - 1
    points = matrix.take(order[first], axis=0)
    return Rows(points, np.bincount(inverse, weights).astype(np.float64), inverse)


def _bits(block: Floats) -> NDArray[np.uint64]:
    values = block + 0.0  # one spelling for zero, and below one for NaN
    values[np.isnan(values)] = np.nan
    return values.view(np.uint64)


def _hashes(matrix: Floats) -> NDArray[np.uint64]:
    odd = np.random.PCG64(0).random_raw(matrix.shape[1]) | np.uint64(1)
    keys = np.empty(len(matrix), dtype=np.uint64)
    for block in blocks(len(matrix), matrix.shape[1], cells=1 << 15):
        bits = _bits(matrix[block])
        bits ^= bits >> np.uint64(32)
        bits *= np.uint64(0x9E3779B97F4A7C15)
        bits ^= bits >> np.uint64(29)
        keys[block] = bits @ odd
    return keys


def map_columns(work: Callable[[Any], T], columns: Iterable[Any], rows: int) -> list[T]:
    """Long columns share the cores, as NumPy releases the interpreter's lock while it sorts and sums."""
    if rows < BLOCK_CELLS:
        return [work(column) for column in columns]
    pool = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1))
    try:
        return list(pool.map(work, columns))
    finally:
        pool.shutdown(cancel_futures=True)


def sorted_values(column: Floats) -> Floats:
    """The values that are not missing, in order."""
    values = np.sort(column)
    return values[: np.searchsorted(values, np.nan)]


def group_sums(points: Floats, weights: Floats, labels: Ints, k: int) -> Floats:
    """The weighted sum of the points of each of `k` groups."""
    return csc_array((weights, labels, np.arange(len(labels) + 1)), shape=(k, len(labels))) @ points


def group_means(points: Floats, weights: Floats, labels: Ints, k: int) -> Floats:
    return group_sums(points, weights, labels, k) / np.bincount(labels, weights, k)[:, None]


def squared_errors(points: Floats, centers: Floats, labels: Ints) -> Floats:
    errors = np.empty(len(points))
    for block in blocks(len(points), points.shape[1], cells=1 << 15):
        gaps = points[block] - centers.take(labels[block], axis=0)
        errors[block] = np.einsum("ij,ij->i", gaps, gaps)
    return errors
