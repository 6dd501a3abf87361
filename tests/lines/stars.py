"""One known shop, written as tables in a random shape: other names, styles, keys and neighbours each time."""

import random
from dataclasses import dataclass, field
from datetime import date

import pyarrow as pa

STYLES = {
    "snake": lambda words: "_".join(words),
    "upper": lambda words: "_".join(words).upper(),
    "camel": lambda words: "".join("ID" if word == "id" else word.title() for word in words),
    "lower camel": lambda words: words[0] + "".join(map(str.title, words[1:])),
    "spaced": lambda words: " ".join(words).title(),
    "run together": lambda words: "".join(words),
}
NAMES = [f"Thing {letter}" for letter in "ABCDEFGHIJKL"]
CATEGORY = {name: ["Tea", "Jam", "Soap"][n % 3] for n, name in enumerate(NAMES)}
_draw = random.Random(1)
BASKETS = [_draw.sample(range(len(NAMES)), _draw.randint(1, 4)) for _ in range(40)]
BUYERS = [_draw.randrange(15) for _ in BASKETS]
LINES = [(order, product) for order, products in enumerate(BASKETS) for product in products]


@dataclass
class Star:
    tables: dict = field(default_factory=dict)
    lines: str = ""
    flags: dict = field(default_factory=dict)  # the lines' own basket and item
    is_fair: bool = True  # whether names or codes tell the right joins from all others


class _Writer:
    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        self.style = STYLES[draw.choice(list(STYLES))]
        self.prefix = draw.choice(["", "", "", "tbl", "acme", "wp"])
        self.plural, self.warehouse = draw.random() < 0.6, draw.random() < 0.25
        self.star = Star()

    def chance(self, share):
        return self.draw.random() < share

    def name(self, text):
        return self.style(text.split())

    def put(self, noun, columns, marker=""):
        noun = (noun.removesuffix("y") + "ies" if noun.endswith("y") else noun + "s") if self.plural else noun
        name = self.name(f"{self.prefix} {marker} {noun}")
        if name not in self.star.tables:
            self.star.tables[name] = pa.table({self.name(key): list(values) for key, values in columns.items()})
        return name

    def serial(self, count, start=1):
        return self.draw.sample(range(start, start + count), count)

    def categories(self):
        """The columns that give each product its category."""
        if self.chance(0.5):
            return {"category": CATEGORY.values()}
        noun = self.draw.choice(["category", "product category", "department"])
        ids = dict(zip(["Tea", "Jam", "Soap"], self.serial(3), strict=True))
        key, name = self.draw.choice(["id", f"{noun} id"]), self.draw.choice(["name", f"{noun} name", "title"])
        self.put(noun, {key: ids.values(), name: ids, "description": ["Of all sorts"] * 3})
        return {f"{noun} id": [ids[category] for category in CATEGORY.values()]}

    def products(self):
        """The columns of the lines that say what was sold."""
        draw, count = self.draw, len(NAMES)
        if self.chance(0.1):
            sold = [NAMES[product] for _, product in LINES]
            return {"product id": [p + 1 for _, p in LINES], "product name": sold, "category": map(CATEGORY.get, sold)}
        noun = draw.choice(["product", "product", "item", "article"])
        ids = self.serial(count)
        codes = draw.choice([[f"P-{n}" for n in ids], self.serial(count, 500), self.serial(count)])
        key, code = draw.choice(["id", f"{noun} id"]), draw.choice(["sku", f"{noun} code", "code", f"{noun} number"])
        rows = {key: ids, code: codes, draw.choice(["name", f"{noun} name", "title"]): NAMES} | self.categories()
        link, values = (f"{noun} id", ids) if self.chance(0.5) else (draw.choice(["sku", f"{noun} code"]), codes)
        sold = [values[product] for _, product in LINES]
        current = {column: list(values) for column, values in rows.items()}
        stale = current | {list(rows)[2]: [f"Old {name}" for name in NAMES]}
        if self.warehouse and self.chance(0.7):
            del current[key], stale[key]
            rows = {"product key": range(1, 2 * count + 1)} | {c: stale[c] + current[c] for c in current}
            rows |= draw.choice(
                [
                    {"is current": [False] * count + [True] * count},
                    {"current flag": "N" * count + "Y" * count},
                    {"effective from": [date(2020, 1, 1)] * count + [date(2023, 1, 1)] * count},
                    {"valid to": [date(2023, 1, 1)] * count + [draw.choice([None, date(9999, 12, 31)])] * count},
                    {"version": [9] * count + [10] * count},
                ]
            )
            if link.endswith("id"):
                link, sold = "product key", [product + 1 + count * (order % 2) for order, product in LINES]
        table = noun
        if link in rows and "product key" not in rows and self.chance(0.2):
            table, rows = draw.choice(["menu item", "wine", "merchandise"]), {link: rows[link]} | rows
        elif self.chance(0.08):
            table, self.star.is_fair = draw.choice(["ware", "good"]), False
        elif self.chance(0.4):
            self.put(noun, stale, draw.choice(["stg", "raw", "old", "backup"]))
        self.put(table, rows, "dim" if self.warehouse else "")
        return {link: sold}

    def orders(self):
        """The noun for an order, and the columns of the lines that say who bought."""
        draw, count = self.draw, len(BASKETS)
        noun = draw.choice(["order", "order", "invoice", "transaction", "receipt", "sales order"])
        buyers = [buyer + 1 for buyer in BUYERS]
        if self.chance(0.6):
            emails = [f"c{n}@example.org" for n in range(15)]
            self.put("customer", {draw.choice(["id", "customer id"]): range(1, 16), "email": emails})
        if self.chance(0.2):
            return noun, {f"{noun} id": [o + 1 for o, _ in LINES], "customer id": [buyers[o] for o, _ in LINES]}
        ids, numbers = self.serial(count), self.serial(count, draw.choice([1, 11, 1001]))
        key, number = draw.choice(["id", f"{noun} id"]), draw.choice(["number", f"{noun} number", f"{noun} no"])
        self.put(noun + draw.choice(["", "", " header"]), {key: ids, number: numbers, "customer id": buyers})
        link, values = (f"{noun} id", ids) if self.chance(0.6) else (f"{noun} number", numbers)
        return noun, {link: [values[order] for order, _ in LINES]}

    def decoys(self, basket, item, lines):
        many = range(1, 61)
        titles, people = [f"Post {n}" for n in many], [n % 4 for n in many]
        sold, orders = sorted(set(lines[item])), sorted(set(lines[basket]))
        decoys = {
            "ticket": {"id": many, "user id": people},
            "blog article": {"id": many, "title": titles},
            "page": {"id": many, "name": titles},
            "user": {"id": many, "email": titles},
            "todo item": {"id": many, "title": titles},
            "purchase order": {"id": many, "supplier id": people, "user id": people},
            "cart item": {"id": many, "cart id": people, "product id": people},
            "review": {item: sold, "title": titles[: len(sold)]},
            "stock level": {item: sold, "on hand": people[: len(sold)]},
            "shipment": {basket: orders, "customer id": people[: len(orders)], "status": ["sent"] * len(orders)},
            "payment": {"id": range(len(orders)), basket: orders, "user id": people[: len(orders)]},
        }
        if not any("article" in name.lower() for name in [*self.star.tables, item]):
            decoys["article"] = {"id": many, "title": titles}
        for noun in self.draw.sample(sorted(decoys), self.draw.randint(0, 6)):
            self.put(noun, decoys[noun])


def random_star(seed):
    writer = _Writer(seed)
    (noun, of_orders), of_products = writer.orders(), writer.products()
    lines = {column: list(values) for column, values in (of_orders | of_products).items()}
    if writer.chance(0.5):
        lines = {"id": range(1, len(LINES) + 1)} | lines
    basket, item = next(iter(of_orders)), next(iter(of_products))
    table = writer.draw.choice([f"{noun} item", f"{noun} line", f"{noun} detail", "line item"])
    writer.star.lines = writer.put(table, lines, "fact" if writer.warehouse else "")
    writer.decoys(basket, item, lines)
    writer.star.flags = {"basket": writer.name(basket), "item": writer.name(item)}
    return writer.star
