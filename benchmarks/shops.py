"""Generated shops whose items are independent, given the customer, the store and the day."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

CONFOUNDERS = ("regulars", "seasons", "ranges", "launches")
ITEMS, STORES, DAYS = 200, 10, 365


@dataclass
class Shop:
    held: np.ndarray  # a row is a basket, and a column an item
    customer: np.ndarray
    store: np.ndarray
    day: np.ndarray
    plain: list[int]  # the items that no season, range or launch touches, commonest first
    rng: np.random.Generator
    columns: dict[str, np.ndarray] = field(default_factory=dict)

    def plant_rules(self, pairs: int = 10, among: np.ndarray | bool = True, share: float = 0.3) -> set[frozenset[str]]:
        """Pairs in which the first item adds the second to that share of its baskets."""
        chosen = self._take(pairs, first=10)
        for first, second in chosen:
            self.held[:, second] |= self.held[:, first] & among & (self.rng.random(len(self.held)) < share)
        return _named(chosen)

    def plant_substitutes(self, pairs: int = 3) -> set[frozenset[str]]:
        """Pairs of best-sellers, of which a basket that has both loses one nine times in ten."""
        chosen = self._take(pairs, first=0)
        for pair in chosen:
            both = np.flatnonzero(self.held[:, pair].all(axis=1) & (self.rng.random(len(self.held)) < 0.9))
            self.held[both, self.rng.choice(pair, len(both))] = False
        return _named(chosen)

    def lines(self) -> pa.Table:
        baskets, items = np.nonzero(self.held)
        of_basket = {"customer_id": self.customer, "store": self.store, "date": np.datetime64("2024-01-01") + self.day}
        names = pa.array([f"i{item}" for item in range(self.held.shape[1])])
        columns = {name: values[baskets] for name, values in (of_basket | self.columns).items()}
        return pa.table({"basket_id": baskets, "item": names.take(items), **columns})

    def _take(self, pairs: int, first: int) -> np.ndarray:
        taken = self.plain[first : first + 2 * pairs]
        self.plain = [item for item in self.plain if item not in taken]
        return self.rng.permutation(taken).reshape(pairs, 2)


def _named(pairs: np.ndarray) -> set[frozenset[str]]:
    return {frozenset(f"i{item}" for item in pair) for pair in pairs}


def generate(seed: int, confounders: Collection[str] = (), baskets: int = 30_000) -> Shop:
    """A year of baskets of about six items, from customers of uneven frequency who mostly keep to one store."""
    rng, customers = np.random.default_rng(seed), baskets // 15
    frequency = rng.lognormal(0, 1, customers)
    customer = rng.choice(customers, baskets, p=frequency / frequency.sum())
    store = np.where(
        rng.random(baskets) < 0.9, rng.integers(STORES, size=customers)[customer], rng.integers(STORES, size=baskets)
    )
    day = rng.integers(DAYS, size=baskets)
    popularity = 1 / np.arange(1, ITEMS + 1) ** 0.6
    chances = np.tile(6 * popularity / popularity.sum(), (baskets, 1))
    seasonal, local, passing, plain = np.split(rng.permutation(ITEMS), [ITEMS // 10, ITEMS // 4, ITEMS * 9 // 20])
    if "seasons" in confounders:
        for item in seasonal:
            in_season = (day - rng.choice([45, 160, 290])) % DAYS < 75
            chances[:, item] *= np.where(in_season, 4.5, 0.1)
    if "ranges" in confounders:
        stocked = np.isin(store, rng.choice(STORES, 3, replace=False))
        chances[:, local] *= np.where(stocked, 3, 0)[:, None]
    if "launches" in confounders:
        for item in passing:
            chances[:, item] *= 2 * ((day >= rng.integers(60, 305)) == rng.integers(2))
    held = rng.random(chances.shape) < chances
    if "regulars" in confounders:
        for regular in np.argsort(-frequency)[: customers * 3 // 20]:
            visits = np.flatnonzero(customer == regular)
            held[np.ix_(visits, rng.choice(ITEMS, 5, replace=False))] |= rng.random((len(visits), 5)) < 0.4
    return Shop(held, customer, store, day, sorted(plain.tolist()), rng)
