"""Baskets in which no item goes with another, and rules to plant in them."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

Baskets = list[set[str]]

TRADES_PER_BASKET = 5


def independent(seed: int, baskets: int = 10_000, items: int = 60) -> Baskets:
    """Each item is drawn on its own, with a chance that falls from 40 % with its rank."""
    chances = 0.4 / np.arange(1, items + 1) ** 0.6
    drawn = np.random.default_rng(seed).random((baskets, items)) < chances
    return [{f"i{item}" for item in np.flatnonzero(row)} for row in drawn if row.any()]


def shuffled(baskets: Baskets, seed: int) -> Baskets:
    """The same basket sizes and item counts: random pairs of baskets deal out the items that only one of them has."""
    rng, result = random.Random(seed), [set(basket) for basket in baskets]
    for _ in range(TRADES_PER_BASKET * len(result)):
        one, other = rng.randrange(len(result)), rng.randrange(len(result))
        shared = result[one] & result[other]
        pool = sorted(result[one] ^ result[other])
        dealt = set(rng.sample(pool, len(result[one]) - len(shared)))
        result[one], result[other] = shared | dealt, shared | (set(pool) - dealt)
    return result


def permuted(baskets: Baskets, seed: int) -> Baskets:
    """The item column in random order. An item dealt twice to a basket counts once."""
    items = [item for basket in baskets for item in sorted(basket)]
    dealt = iter(np.random.default_rng(seed).permutation(len(items)))
    return [{items[next(dealt)] for _ in basket} for basket in baskets]


def planted(baskets: Baskets, lhs: Iterable[str], rhs: str, share: float, seed: int) -> Baskets:
    """`rhs` is added to that share of the baskets that hold `lhs`."""
    rng, wanted = random.Random(seed), set(lhs)
    return [basket | {rhs} if wanted <= basket and rng.random() < share else basket for basket in baskets]


def as_lines(baskets: Sequence[Iterable[str]], **columns: Sequence[object]) -> pa.Table:
    """Order lines. Each further column has a value for each basket."""
    listed = [sorted(basket) for basket in baskets]
    numbers = np.repeat(np.arange(len(listed)), [len(basket) for basket in listed])
    items = pa.array([item for basket in listed for item in basket], pa.string())
    further = {name: pa.array(values).take(numbers) for name, values in columns.items()}
    return pa.table({"basket_id": numbers, "item": items, **further})
