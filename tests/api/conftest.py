import random
from datetime import date, timedelta

import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def spelling():
    """Here, messages are as a Python user gets them."""


@pytest.fixture(scope="session")
def orders():
    """Makes the lines of a small shop, in which each basket holds one of the given pairs."""

    def lines(*pairs, seed=0):
        rng = random.Random(seed)
        rows = [
            (order, item, 1, 2.5, f"C{customer}", date(2025, 1, 1) + timedelta(order), "NS"[order % 2])
            for order in range(300)
            for customer in [min(rng.randrange(50), rng.randrange(50))]
            for item in rng.choice(pairs)
        ]
        return pd.DataFrame(rows, columns=["order_id", "sku", "quantity", "price", "customer_id", "date", "region"])

    return lines
