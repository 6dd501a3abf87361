"""EASE (Steck, 2019) on the tasks of `basket evaluate`: the same split, hidden items and measures, in NumPy and SciPy.

It learns a weight for each pair of the 4,000 commonest items, from baskets weighted as basket weighs them. For a known
customer it gets the same share of their visits added. Its penalty, and the weight of that share, are chosen on the
last fifth of the training baskets. For offers without a cart, its rows are customers.
"""

import hashlib

import numpy as np
import pandas as pd
from scipy import linalg, sparse

ITEMS = 4_000
TOP = 10
BASKET_PENALTIES, CUSTOMER_PENALTIES = (10, 30, 100), (300, 1_500, 7_500)
HISTORY_WEIGHTS = (0.03, 0.1, 0.3, 1)
TASKS = ("cart", "cart and customer", "any", "new")


def ease(rows, penalty):
    gram = (rows.T @ rows).toarray().astype(np.float32)
    gram[np.diag_indices_from(gram)] += penalty
    inverse = linalg.inv(gram, overwrite_a=True, check_finite=False)
    weights = inverse / -np.diag(inverse)
    np.fill_diagonal(weights, 0)
    return weights


def hits(scores, wanted, barred=None):
    if barred is not None:
        scores = np.where(barred.toarray() > 0, -np.inf, scores)
    best = np.argpartition(-scores, TOP, axis=1)[:, :TOP]
    return np.take_along_axis(wanted.toarray() > 0, best, axis=1).sum()


class Split:
    """`lines` has a row for each basket and item, with the basket's customer and time."""

    def __init__(self, lines, cut):
        self.earlier, self.later = lines[lines.time < cut], lines[lines.time >= cut]
        self.items = self.earlier.item.value_counts().index[:ITEMS]
        self.end = self.earlier.time.max()
        visits = self.earlier.groupby("basket").agg(
            customer=("customer", "first"), time=("time", "first"), n=("item", "size")
        )
        visits["weight"] = 0.5 ** ((self.end - visits.time).dt.days / 120) / visits.n**0.5
        visits["recency"] = 0.5 ** ((visits.groupby("customer").time.rank(method="first", ascending=False) - 1) / 15)
        visits["share"] = visits.recency / (visits.groupby("customer").recency.transform("sum") + 2)
        self.visits, self.customers = visits, pd.Index(visits.customer.dropna().unique())

    def matrix(self, lines, key, rows, values=1):
        row, column = rows.get_indexer(lines[key]), self.items.get_indexer(lines.item)
        known, values = (row >= 0) & (column >= 0), np.broadcast_to(np.asarray(values, np.float32), len(lines))
        return sparse.csr_array((values[known], (row[known], column[known])), shape=(len(rows), len(self.items)))

    def hit_rates(self, penalty, history_weights):
        roots = self.earlier.basket.map(self.visits.weight) ** 0.5
        weights = ease(self.matrix(self.earlier, "basket", self.visits.index, roots), penalty)
        later = self.later[self.later.groupby("basket").item.transform("size") > 1]
        draws = [
            hashlib.md5(f"0\x1f{b}\x1f{i}".encode()).hexdigest() for b, i in zip(later.basket, later.item, strict=True)
        ]
        hidden = later.assign(draw=draws).sort_values("draw").drop_duplicates("basket")
        carts = pd.Index(hidden.basket)
        wanted, shown = self.matrix(hidden, "basket", carts), self.matrix(later.drop(hidden.index), "basket", carts)
        everyone = self.customers.append(pd.Index(["no history"]))
        shares = self.matrix(self.earlier, "customer", everyone, self.earlier.basket.map(self.visits.share))
        own, scores = shares[everyone.get_indexer(hidden.customer)].toarray(), shown @ weights
        return {weight: hits(scores + weight * own, wanted, shown) / len(carts) for weight in (0, *history_weights)}

    def precisions(self, penalty):
        bought = self.matrix(self.earlier.drop_duplicates(["customer", "item"]), "customer", self.customers)
        later = self.later[self.later.customer.isin(self.customers)]
        back = pd.Index(later.customer.unique())
        next_visit = later[later.basket.isin(later.sort_values(["time", "basket"]).drop_duplicates("customer").basket)]
        in_time = later[later.time <= self.end + pd.Timedelta(weeks=10)]
        own = bought[self.customers.get_indexer(back)]
        scores = own @ ease(bought, penalty)
        return {
            "any": hits(scores, self.matrix(next_visit, "customer", back)) / TOP / len(back),
            "new": hits(scores, self.matrix(in_time, "customer", back), own) / TOP / in_time.customer.nunique(),
        }


def ease_scores(lines, cut):
    """The score of each of TASKS on the baskets from `cut` on."""
    test = Split(lines, cut)
    trial = Split(test.earlier, test.visits.time.quantile(0.8))
    rates = {penalty: trial.hit_rates(penalty, HISTORY_WEIGHTS) for penalty in BASKET_PENALTIES}
    penalty = max(rates, key=lambda penalty: rates[penalty][0])
    weight = max(HISTORY_WEIGHTS, key=rates[penalty].get)
    found = test.hit_rates(penalty, [weight])
    of_customers = max(CUSTOMER_PENALTIES, key=lambda penalty: trial.precisions(penalty)["new"])
    print(f"  EASE chose the penalties {penalty} and {of_customers}, and a history weight of {weight}.")
    return {"cart": found[0], "cart and customer": found[weight], **test.precisions(of_customers)}
