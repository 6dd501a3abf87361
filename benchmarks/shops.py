"""Generated shops whose items are independent, given the customer, the store and the day."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import combinations

import numpy as np
import pyarrow as pa

CONFOUNDERS = ("regulars", "seasons", "ranges", "launches")
# These take a comparison within customers, or a table of promotions.
HARDER = ("kinds", "promotions")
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
    promotions: pa.Table | None = None
    of_one_kind: set[frozenset[str]] = field(default_factory=set)  # pairs that only share their shoppers
    added: dict[frozenset[str], int] = field(default_factory=dict)  # the baskets that each planted rule changed

    def plant_rules(self, pairs: int = 10, among: np.ndarray | bool = True, share: float = 0.3) -> set[frozenset[str]]:
        """Pairs in which the first item adds the second to that share of its baskets."""
        chosen = self._take(pairs, first=10)
        for first, second in chosen:
            adding = self.held[:, first] & among & (self.rng.random(len(self.held)) < share)
            self.added[frozenset([f"i{first}", f"i{second}"])] = int((adding & ~self.held[:, second]).sum())
            self.held[:, second] |= adding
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


def generate(seed: int, confounders: Collection[str] = (), baskets: int = 30_000, visits: float = 15) -> Shop:
    """A year of baskets of about six items, from customers of uneven frequency who mostly keep to one store."""
    rng, customers = np.random.default_rng(seed), int(baskets / visits)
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
    of_one_kind, promotions = set(), None
    if "kinds" in confounders:
        # Each kind is a tenth of the customers, and buys four items twelve times as often as the others do.
        kind = rng.integers(10, size=customers)[customer]
        for number, own in enumerate(plain[:20].reshape(5, 4)):
            chances[:, own] = np.minimum(chances[:, own], 0.5 / 6) * np.where(kind == number, 6, 0.5)[:, None]
            of_one_kind |= _named(np.array(list(combinations(own, 2))))
        plain = plain[20:]
    if "promotions" in confounders:
        # Each pair is promoted together in a tenth of each store's weeks, and then sells eight times as well.
        rows = []
        for pair in passing[20:30].reshape(5, 2):
            is_on = rng.random((STORES, DAYS // 7 + 1)) < 0.1
            chances[:, pair] *= np.where(is_on[store, day // 7], 8, 1)[:, None]
            rows += [
                {"item": f"i{item}", "store": int(at), "week_start": date(2024, 1, 1) + timedelta(weeks=int(week))}
                for at, week in np.argwhere(is_on)
                for item in pair
            ]
        promotions = pa.Table.from_pylist(rows)
    held = rng.random(chances.shape) < chances
    if "regulars" in confounders:
        for regular in np.argsort(-frequency)[: customers * 3 // 20]:
            visits = np.flatnonzero(customer == regular)
            held[np.ix_(visits, rng.choice(ITEMS, 5, replace=False))] |= rng.random((len(visits), 5)) < 0.4
    return Shop(held, customer, store, day, sorted(plain.tolist()), rng, {}, promotions, of_one_kind)
