"""Seeded customers with tastes, as visits of (customer, time, items)."""

import random
from collections import defaultdict
from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 1, 1)


def shoppers(seed, customers=300, items=20, days=240):
    """Customers differ in taste and in how often they come; "gin" is mostly bought with "tonic"."""
    draw, visits = random.Random(seed), []
    for customer in range(customers):
        liked = [f"item {number}" for number in range(items) if number % 4 == customer % 4 or draw.random() < 0.1]
        for _ in range(draw.choice([2, 5, 10, 20])):
            basket = set(draw.sample(liked, draw.randint(1, 2)))
            if customer % 3 == 0 and draw.random() < 0.25:
                basket |= {"gin", "tonic"} if draw.random() < 0.6 else {draw.choice(["gin", "tonic"])}
            visits.append((f"c{customer}", START + timedelta(hours=draw.randrange(24 * days)), basket))
    return visits


def with_printers(visits, seed, first="printer", then="ink", days=240):
    """Half of the customers buy a printer, and most of those buy ink soon after. A few others buy ink too."""
    draw, added = random.Random(seed), []
    for customer in sorted({customer for customer, _, _ in visits}):
        time = START + timedelta(hours=draw.randrange(24 * days))
        if draw.random() < 0.5:
            added.append((customer, time, {first}))
            if draw.random() < 0.7:
                added.append((customer, time + timedelta(hours=draw.randrange(1, 24 * 35)), {then}))
        if draw.random() < 0.15:
            added.append((customer, START + timedelta(hours=draw.randrange(24 * days)), {then}))
    return visits + [visit for visit in added if visit[1] < START + timedelta(days=days)]


def by_customer(visits):
    own = defaultdict(list)
    for customer, time, items in sorted(visits, key=lambda visit: visit[1]):
        own[customer].append((time, items))
    return own


def shuffled(visits, seed):
    """Each customer's baskets, dealt anew to the times of their visits."""
    draw, dealt = random.Random(seed), []
    for customer, own in by_customer(visits).items():
        baskets = draw.sample([items for _, items in own], len(own))
        dealt += [(customer, time, items) for (time, _), items in zip(own, baskets, strict=True)]
    return dealt


def as_lines(visits):
    rows = [
        (order, item, customer, time) for order, (customer, time, items) in enumerate(visits) for item in sorted(items)
    ]
    return pd.DataFrame(rows, columns=["order_id", "sku", "customer_id", "order_time"])


def put(shop, visits, table="sales"):
    shop.connection.execute(f"DROP TABLE IF EXISTS {table}")
    shop.connection.from_df(as_lines(visits)).create(table)
