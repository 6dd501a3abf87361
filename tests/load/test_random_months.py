"""Random shops export a month of sales. Every exported sale is in the table once, or the load changed nothing."""

import random
from collections import Counter
from dataclasses import dataclass, replace

import pytest

from basket.errors import InputError

ITEMS = ["tea", "jam", "oil", "rice", "salt", "milk"]
NAMES = {
    "receipt": ["receipt", "order_id", "Invoice No"],
    "item": ["sku", "item", "ware"],
    "quantity": ["qty", "Quantity", "menge"],
    "day": ["date", "business_date", "tag", "paid_at", "state"],
    "till": ["till", "kiosk", "store", "stage", "shipping_desk"],
    "status": ["status", "Order Status", "financial_status"],
}
FLAGS = [{}, {}, {"split_baskets": True}, {"replace_baskets": True}, {"basket": "none"}]


@dataclass(frozen=True)
class Sale:
    receipt: int
    day: str
    till: str
    item: str
    quantity: int


class Tills:
    def __init__(self, seed):
        draw = self.random = random.Random(seed)
        self.flags = FLAGS[seed % len(FLAGS)]
        self.restarts, self.rolls, self.reuses_name, self.has_file_per_till = (draw.random() < 0.5 for _ in range(4))
        self.names = {role: draw.choice(names) for role, names in draw.sample(list(NAMES.items()), len(NAMES))}
        for role in ("day", "till"):
            if draw.random() < 0.3:
                self.names[role] = "".join(draw.sample("bcdfghjklmnpqrvwxz", 6))
        self.sales, self.statuses, self.receipts = [], {}, Counter()

    def trade(self, day):
        draw = self.random
        for basket in draw.sample(sorted(self.statuses), min(2, len(self.statuses))):
            self.statuses[basket] = draw.choice(["paid", "disputed", "pending"])
        for till in draw.choices("AB", k=3):
            counter = (day, till) if self.restarts else None
            self.receipts[counter] += 1
            self.statuses[self.receipts[counter], day, till] = "paid"
            for item in draw.sample(ITEMS, draw.randint(1, 3)):
                self.sales.append(Sale(self.receipts[counter], day, till, item, draw.randint(1, 2)))
        if draw.random() < 0.4:
            sale = self.sales[-1]
            self.sales.append(replace(sale, quantity=-sale.quantity))

    def row(self, sale):
        values = vars(sale) | {"status": self.statuses[sale.receipt, sale.day, sale.till]}
        return tuple(str(values[role]) for role in self.names)

    def text(self, sales):
        return "".join(",".join(row) + "\n" for row in [self.names.values(), *map(self.row, sales)])

    def exports(self, exported):
        """Tonight's files. They may start among the lines of earlier nights, and end inside the last order."""
        start = max(0, exported - self.random.randint(0, 8)) if self.rolls else exported
        sales = self.sales[start : len(self.sales) - self.random.randint(0, 1)]
        tills = sorted({sale.till for sale in sales}) if self.has_file_per_till else ["AB"]
        return [[sale for sale in sales if sale.till in till] for till in tills], start + len(sales)


def answers(tills):
    """What someone who knows these exports would say, in turn."""
    if tills.flags.get("basket") == "none":
        return [{"basket": "none", "repeats": "skip"}]
    whole_key = {"basket": [tills.names[role] for role in ("day", "till", "receipt")]}
    return [whole_key, whole_key | {"split_baskets": True, "repeats": "skip"}]


@pytest.mark.parametrize("seed", [0, 3, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 24))])
def test_every_exported_sale_is_in_the_table_once(shop, seed):
    tills, exported, expected, loads = Tills(seed), 0, {}, 0
    for day in range(1, 5 if seed < 4 else 11):
        tills.trade(f"2024-01-{day:02}")
        files, exported = tills.exports(exported)
        for sales in files:
            loads += 1
            name, before = "today.csv" if tills.reuses_name else f"{loads}.csv", shop.everything()
            attempts = [(name, tills.flags | {"append": True})]
            attempts += [
                (f"by hand {loads}.csv", flags | {"append": "repeats" not in flags}) for flags in answers(tills)
            ]
            for name, flags in attempts:
                try:
                    shop.load(tills.text(sales), name, **flags)
                    break
                except InputError:
                    assert shop.everything() == before
            else:
                pytest.fail("No answer was taken.")
            expected |= {sale: tills.row(sale) for sale in sales}
            assert sorted(shop.rows("SELECT CAST(COLUMNS(*) AS TEXT) FROM sales")) == sorted(expected.values()), loads
