"""A synthetic grocery shop, generated from a seed: a year of sales, as one wide table and as three."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from basket.db.database import Database
from basket.db.quoting import identifier
from basket.db.templates import render
from basket.errors import InputError

SALES_TABLE = "demo_sales"
PRODUCTS_TABLE = "demo_products"
# Each table and its template. The last two hold the sales again, as a warehouse would beside the products.
_TABLES = {
    PRODUCTS_TABLE: "demo/products",
    SALES_TABLE: "demo/sales",
    "demo_orders": "demo/warehouse:orders",
    "demo_order_lines": "demo/warehouse:order_lines",
}
DEFAULT_SEED = 1

_MARK = "Synthetic data from basket demo"
_FIRST_DAY = np.datetime64("2025-01-01T00:00:00")
_DAYS = 365
_STORES = ("High Street", "Riverside", "Station")
_WITHOUT_CARD = 0.06
_SCANNED_TWICE = 0.004
_RETURNED = 0.004

# Department, category, product, price.
CATALOGUE: dict[str, dict[str, dict[str, float]]] = {
    "Fresh": {
        "Fruit": {"Bananas": 1.10, "Apples": 2.20, "Strawberries": 3.00, "Lemons": 1.20, "Limes": 1.00},
        "Vegetables": {"Potatoes": 1.60, "Carrots": 0.70, "Onions": 1.00, "Tomatoes": 1.50, "Avocados": 2.10},
        "Herbs": {"Basil": 0.90, "Dill": 0.90, "Coriander": 0.80},
        "Meat": {"Chicken breast": 5.20, "Minced beef": 4.60, "Beef burgers": 4.00, "Bacon": 2.90},
        "Fish": {"Salmon fillets": 6.80, "King prawns": 5.50},
    },
    "Dairy": {
        "Milk and eggs": {"Whole milk": 1.45, "Oat milk": 1.90, "Eggs": 2.60, "Butter": 2.30, "Double cream": 1.55},
        "Cheese": {"Cheddar": 3.40, "Parmesan": 4.20, "Mozzarella": 1.35, "Brie": 3.10},
        "Yogurt": {"Greek yogurt": 1.80, "Fruit yogurt": 1.50},
    },
    "Bakery": {
        "Bread": {"White bread": 1.20, "Sourdough": 3.20, "Burger buns": 1.40, "Tortillas": 1.60},
        "Food to go": {"Croissant": 1.10, "Chicken sandwich": 3.30, "Falafel wrap": 3.20},
    },
    "Pantry": {
        "Pasta and rice": {"Spaghetti": 1.10, "Penne": 1.10, "Basmati rice": 2.40},
        "Sauces": {"Pasta sauce": 1.90, "Ketchup": 2.20, "Salsa": 1.70, "Curry paste": 2.10, "Coconut milk": 1.40},
        "Baking": {"Flour": 1.30, "Sugar": 1.15, "Baking powder": 1.25},
        "Breakfast": {"Corn flakes": 2.10, "Granola": 3.20, "Honey": 3.60},
        "Snacks": {"Crisps": 1.00, "Tortilla chips": 1.80, "Chocolate": 1.60, "Crackers": 1.50},
    },
    "Drinks": {
        "Soft drinks": {"Cola": 1.70, "Orange juice": 2.30, "Tonic water": 1.20, "Sparkling water": 0.80},
        "Hot drinks": {"Ground coffee": 4.80, "Tea bags": 2.70, "Coffee to go": 2.40},
        "Alcohol": {"Lager": 5.50, "Red wine": 9.50, "White wine": 8.50, "Gin": 19.00},
    },
    "Home": {
        "Baby": {"Nappies": 8.50, "Baby wipes": 1.90, "Baby food": 1.30},
        "Household": {"Toilet roll": 4.50, "Washing-up liquid": 1.40, "Laundry powder": 6.50, "Charcoal": 6.00},
    },
}

# The planted associations: on such an errand, each product is bought with the chance given.
ERRANDS: dict[str, dict[str, float]] = {
    "staples": {"Whole milk": 0.8, "White bread": 0.6, "Bananas": 0.5, "Eggs": 0.4, "Corn flakes": 0.3},
    "pasta": {"Spaghetti": 0.85, "Pasta sauce": 0.85, "Parmesan": 0.6, "Minced beef": 0.5},
    "barbecue": {"Beef burgers": 0.9, "Burger buns": 0.9, "Ketchup": 0.5, "Lager": 0.5, "Charcoal": 0.4},
    "baking": {"Flour": 0.9, "Sugar": 0.8, "Baking powder": 0.6, "Butter": 0.7, "Eggs": 0.7},
    "baby": {"Nappies": 0.85, "Baby wipes": 0.85, "Baby food": 0.5},
    "nachos": {"Tortilla chips": 0.9, "Salsa": 0.85, "Avocados": 0.5, "Lager": 0.3},
    "curry": {"Curry paste": 0.9, "Coconut milk": 0.85, "Basmati rice": 0.7, "Coriander": 0.5},
    "salmon": {"Salmon fillets": 0.9, "Dill": 0.7, "Lemons": 0.7, "White wine": 0.5},
    "cheese board": {"Brie": 0.85, "Crackers": 0.8, "Red wine": 0.7},
    "salad": {"Mozzarella": 0.85, "Tomatoes": 0.9, "Basil": 0.75},
    "cocktails": {"Gin": 0.75, "Tonic water": 0.9, "Limes": 0.6},
    "lunch": {"Chicken sandwich": 0.85, "Crisps": 0.7, "Cola": 0.55},
    "early train": {"Coffee to go": 0.9, "Croissant": 0.75},
}


@dataclass(frozen=True)
class Kind:
    """A planted kind of customer."""

    name: str
    customers: int
    visits: float  # on average, between the first and the last day
    days: tuple[int, int]
    hours: tuple[int, int]
    extra_items: float  # bought on impulse, a basket
    extra_units: float  # above one, a line
    online: float
    errands: dict[str, float]  # the chance of each, a basket


_FAMILY = {"staples": 0.85, "pasta": 0.3, "baby": 0.3, "barbecue": 0.15, "baking": 0.15, "nachos": 0.1}
_COOK = {"salmon": 0.3, "cheese board": 0.3, "curry": 0.3, "salad": 0.3, "cocktails": 0.2, "baking": 0.1}
KINDS = (
    Kind("families", 180, 20, (0, _DAYS), (9, 19), 5.0, 1.2, 0.35, _FAMILY),
    Kind("commuters", 140, 36, (0, _DAYS), (7, 14), 0.6, 0.05, 0.0, {"lunch": 0.55, "early train": 0.45}),
    Kind("keen cooks", 240, 9, (0, _DAYS), (16, 21), 2.5, 0.4, 0.15, _COOK),
    Kind("lapsed", 240, 3, (0, 130), (9, 21), 2.0, 0.2, 0.1, {"staples": 0.4, "nachos": 0.25, "barbecue": 0.15}),
    Kind("newcomers", 200, 2.5, (_DAYS - 45, _DAYS), (9, 21), 2.0, 0.2, 0.5, {"staples": 0.4, "pasta": 0.25}),
)


@dataclass(frozen=True)
class DemoShop:
    sales_table: str
    products_table: str
    lines: int
    orders: int
    customers: int
    products: int


def create_demo_shop(database: Database, seed: int = DEFAULT_SEED) -> DemoShop:
    """Create the demo's tables, or create them anew where an earlier demo made them."""
    if seed < 0:
        raise InputError(f"--seed {seed} is too small. Pass 0 or more.")
    products = _products()
    lines = _lines(products["description"].to_pylist(), np.random.default_rng(seed))
    sources = {"products": database.register("demo_products", products), "lines": database.register("demo", lines)}
    with database.transaction():
        _refuse_users_tables(database)
        for table, template in _TABLES.items():
            values = {"sales": identifier(SALES_TABLE)} if ":" in template else {"stores": _STORES, **sources}
            rows = database.value(render(template, table=identifier(table), **values))
            database.run(render("demo/mark", table=identifier(table), comment=_comment(rows)))
        counts = database.row(render("demo/counts", table=identifier(SALES_TABLE)))
    return DemoShop(SALES_TABLE, PRODUCTS_TABLE, products=products.num_rows, **counts)


def _comment(rows: int) -> str:
    return f"{_MARK}: {rows} generated rows, no real shop or person."


def _refuse_users_tables(database: Database) -> None:
    for found in database.rows(render("demo/existing", names=list(_TABLES))):
        # A demo table that rows were loaded into has become the user's.
        ours = (found["comment"] or "").startswith(_MARK) and found["comment"] == _comment(
            database.value(render("demo/row_count", table=identifier(found["name"])))
        )
        if not ours:
            raise InputError(
                f'The database has a table "{found["name"]}" with rows that the demo did not make. '
                "Run the demo in another file: basket demo other.duckdb"
            )


def _products() -> pa.Table:
    rows = [
        {"description": name, "category": category, "department": department, "price": price}
        for department, categories in CATALOGUE.items()
        for category, prices in categories.items()
        for name, price in prices.items()
    ]
    return pa.Table.from_pylist([{"product": n, "item": f"P{101 + n}", **row} for n, row in enumerate(rows)])


def _lines(names: list[str], random: np.random.Generator) -> pa.Table:
    popularity = random.uniform(0.3, 1.7, len(names)) / len(names)
    parts, customers, visits = [], 0, 0
    for kind in KINDS:
        part = _purchases(kind, names, popularity, random)
        part["customer"] += customers
        part["visit"] += visits
        customers, visits = customers + kind.customers, int(part["visit"].max()) + 1
        parts.append(pa.table(part))
    lines = pa.concat_tables(parts)
    # Customer numbers must not give the kinds away.
    numbers = random.permutation(customers)[lines["customer"].to_numpy()]
    return lines.drop_columns("customer").append_column("customer", pa.array(numbers))


def _purchases(
    kind: Kind, names: list[str], popularity: np.ndarray, random: np.random.Generator
) -> dict[str, np.ndarray]:
    customer = np.repeat(np.arange(kind.customers), 1 + random.poisson(kind.visits - 1, kind.customers))
    visits = len(customer)
    bought = random.random((visits, len(names))) < popularity * kind.extra_items
    for errand, chance in kind.errands.items():
        on_errand = random.random(visits) < chance
        for name, share in ERRANDS[errand].items():
            bought[:, names.index(name)] |= on_errand & (random.random(visits) < share)
    opens, closes = kind.hours
    second = random.integers(*kind.days, visits) * 86_400 + random.integers(opens * 3600, closes * 3600, visits)
    online = random.random(visits) < kind.online
    has_card = online | (random.random(visits) >= _WITHOUT_CARD)
    store = random.integers(len(_STORES), size=kind.customers)[customer]
    visit, product = np.nonzero(bought)
    time = _FIRST_DAY + second[visit].astype("timedelta64[s]")
    returned_at = time + random.integers(1, 6, len(visit)).astype("timedelta64[D]")
    returned = (random.random(len(visit)) < _RETURNED) & (returned_at < _FIRST_DAY + np.timedelta64(_DAYS, "D"))
    return {
        "visit": visit,
        "product": product,
        "quantity": 1 + random.poisson(kind.extra_units, len(visit)),
        "customer": customer[visit],
        "has_card": has_card[visit],
        "time": time,
        "store": store[visit],
        "online": online[visit],
        "scanned_twice": random.random(len(visit)) < _SCANNED_TWICE,
        "returned": returned,
        "returned_at": returned_at,
    }
