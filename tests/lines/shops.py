"""Small shops whose truth is known, as tables and as the files that shop systems export."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

import pandas as pd

PRODUCTS = pd.DataFrame(
    [
        (11, "Green tea", "Tea", "Drinks", 3.0),
        (12, "Black tea", "Tea", "Drinks", 2.5),
        (13, "Espresso", "Coffee", "Drinks", 4.0),
        (14, "Plum jam", "Jam", "Pantry", 2.0),
        (15, "Fig jam", "Jam", "Pantry", 3.5),
        (16, "Scones", "Baking", "Pantry", 1.5),
        (17, "Soap", "Bath", "Home", 1.0),
        (18, "Sponge", "Bath", "Home", 0.5),
    ],
    columns=["id", "name", "category", "department", "list_price"],
)


@dataclass(frozen=True)
class Line:
    order: int
    position: int
    product: int
    name: str
    quantity: int
    price: float
    customer: int
    time: datetime
    store: str

    @property
    def amount(self):
        return self.quantity * self.price


def sold_lines(orders=240):
    """Scones go with plum jam."""
    draw, lines = random.Random(7), []
    products = PRODUCTS.set_index("id")
    for order in range(1001, 1001 + orders):
        bought = set(draw.sample(list(products.index), draw.randint(1, 3)))
        bought |= {14} if 16 in bought else set()
        time = datetime(2024, 3, 1, 8) + timedelta(hours=7 * (order - 1000), minutes=draw.randrange(60))
        customer, store = draw.randrange(1, 41), draw.choice(["North", "South"])
        for position, product in enumerate(sorted(bought)):
            name, price = products.loc[product, ["name", "list_price"]]
            lines.append(Line(order, position, product, name, draw.randint(1, 3), float(price), customer, time, store))
    return lines


def three_tables():
    lines = sold_lines()
    order_items = [(line.order, line.product, line.quantity, line.price) for line in lines]
    orders = [(line.order, line.customer, line.time, line.store, "web" if line.order % 3 else "till") for line in lines]
    return {
        "products": PRODUCTS,
        "orders": pd.DataFrame(
            orders, columns=["id", "customer_id", "created_at", "store", "channel"]
        ).drop_duplicates(),
        "order_items": pd.DataFrame(order_items, columns=["order_id", "product_id", "quantity", "unit_price"]),
    }


BY_HAND = """
    SELECT i.*, p.name AS product_name, p.category, p.department, o.customer_id, o.created_at, o.store, o.channel
    FROM order_items i LEFT JOIN products p ON p.id = i.product_id LEFT JOIN orders o ON o.id = i.order_id
"""
