"""Checked input, reduced to its distinct rows in an order that does not depend on the order given."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array

from basket.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

LARGEST_VALUE = 1e100  # sums of squares must stay finite
BLOCK_CELLS = 1 << 17  # a megabyte of doubles stays in the cache


def blocks(count: int, width: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Slices of `count` rows, each small enough to hold `width` numbers a row."""
    step = max(1, cells // max(1, width))
    for start in range(0, count, step):
        yield slice(start, min(count, start + step))


def as_matrix(data: ArrayLike, *, allow_missing: bool = False) -> Floats:
    """`data` as a float64 matrix with finite values; NaN stands for a missing value where allowed."""
    try:
        matrix = np.ascontiguousarray(data, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The data must be a table of numbers ({error}). Encode text first.") from error
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(
            f"The data has shape {matrix.shape}. Pass a row per object and a column per attribute, "
            "with at least one of each."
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
                f'Column "{name}" has missing values. Fill them, or use the Gower distance or a '
                "naive Bayes mixture, which leave them out."
            )
    return matrix


@dataclass(frozen=True)
class Rows:
    """Distinct `points`, the `weights` of their repeats, and for each given row its point (`inverse`)."""

    points: Floats
    weights: Floats
    inverse: Ints

    def __len__(self) -> int:
        return len(self.points)

    def require(self, k: int) -> None:
        if k > len(self):
            found = "is only 1 distinct row" if len(self) == 1 else f"are only {len(self)} distinct rows"
            raise InputError(f"Cannot make {k} clusters: there {found}. Ask for at most {len(self)}.")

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
    if weights is not None and (weights.shape != (len(matrix),) or not (np.isfinite(weights) & (weights > 0)).all()):
        raise InputError(f"sample_weight must hold {len(matrix)} positive numbers, one for each row.")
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


def group_sums(points: Floats, weights: Floats, labels: Ints, k: int) -> Floats:
    """The weighted sum of the points of each of `k` groups."""
    return csc_array((weights, labels, np.arange(len(labels) + 1)), shape=(k, len(labels))) @ points


def group_means(points: Floats, weights: Floats, labels: Ints, k: int) -> Floats:
    return group_sums(points, weights, labels, k) / np.bincount(labels, weights, k)[:, None]
