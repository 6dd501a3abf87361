"""One known shop, written in random shapes: the tables that a system might keep, and the flags that read them."""

import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pandas as pd

GOODS = {
    "Green tea": 3.2, "Espresso beans": 11.9, "Plum jam": 4.5, "Scones": 2.4, "Olive oil": 13.75, "Soap": 1.8,
    "Teapot": 34.0, "Mug": 8.0, "Candle": 6.5, "Apron": 19.99, "Honey": 7.25, "Tray": 24.5,
}  # fmt: skip
NAMES = {
    "en": {
        "basket": ["order id", "order no", "invoice number", "receipt", "transaction id", "sales order id", "txn id"],
        "item": ["product id", "sku", "item code", "product code", "article no", "stock code"],
        "label": ["product name", "description", "item name", "product title"],
        "quantity": ["quantity", "qty", "qty sold", "units", "order qty", "line quantity", "pieces"],
        "price": ["unit price", "price", "sale price", "price each", "unit price usd", "selling price", "item price"],
        "amount": ["amount", "line total", "sales value", "tran amount", "extended price", "revenue", "total"],
        "customer": ["customer id", "cust no", "member id", "client code", "customer email", "buyer id", "user id"],
        "time": ["order date", "order created at", "order ts", "trans date", "sold at", "timestamp", "created at"],
        "status": ["status", "order status", "state", "financial status", "order state", "outcome"],
        "discount": ["discount"],
        "currency": ["currency", "currency code", "ccy"],
    },
}  # fmt: skip
for language, names in {
    "de": "Beleg Artikel Bezeichnung Menge Preis Umsatz Kunde Datum Zustand Rabatt Währung",
    "pt": "Pedido Produto Nome Quantidade Preço Valor Cliente Data Situação Desconto Moeda",
}.items():
    NAMES[language] = {role: [name] for role, name in zip(NAMES["en"], names.split(), strict=True)}
STYLES = [
    lambda name: name.replace(" ", "_"),
    lambda name: name.title(),
    lambda name: name.title().replace(" ", ""),
    lambda name: name.upper().replace(" ", "_"),
    lambda name: name.replace(" ", ""),
    lambda name: name.replace(" ", "-"),
]
STATUSES = {
    "en": [
        (["Complete", "Shipped"], ["Cancelled", "Returned"]),
        (["paid"], ["voided", "refunded", "failed"]),
        (["DELIVERED", "INVOICED"], ["CANCELED", "UNAVAILABLE"]),
        (["wc-completed", "wc-processing"], ["wc-pending", "wc-checkout-draft"]),
        (["C", "S"], ["X"]),
    ],
    "de": [(["geliefert"], ["storniert"]), (["fertig"], ["offen"])],
    "pt": [(["entregue"], ["cancelado"])],
}
RATES = {"USD": 1.0, "JPY": 150.0, "EUR": 0.9}


@dataclass
class Shape:
    language: str
    tables: dict[str, pd.DataFrame]
    table: str
    answers: dict  # the flags with which a user who knows the tables would read them
    columns: dict[str, str]  # by the role that a run may say it lacks
    baskets: int
    customers: int
    net: float | None  # None where the currencies cannot be added up
    traits: list[str] = field(default_factory=list)


def _sold_lines(draw):
    rows = []
    for order in range(draw.randint(90, 160)):
        customer, time = draw.randrange(1, 41), datetime(2024, 1, 1, 9) + timedelta(hours=31 * order)
        is_sold, currency, on_offer = draw.random() > 0.15, draw.choice(list(RATES)), draw.random() < 0.3
        for product in draw.sample(range(len(GOODS)), draw.randint(1, 4)):
            label, price = list(GOODS.items())[product]
            share = draw.choice([0.05, 0.1, 0.2, 0.25]) if draw.random() < 0.3 else 0.0
            quantity = draw.choice([1, 1, 1, 2, 2, 3, 5])
            rows.append(
                (1001 + order, product + 1, label, quantity, price, customer, time, is_sold, currency, share, on_offer)
            )
    names = [
        "order",
        "product",
        "label",
        "quantity",
        "price",
        "customer",
        "time",
        "is_sold",
        "currency",
        "share",
        "on_offer",
    ]
    return pd.DataFrame(rows, columns=names)


def random_shape(seed, traits=None):
    """`traits` ask for a flat English table with this kind of money, discount, status and currency."""
    draw = random.Random(seed)
    language, may_be_star = ("en", False) if traits else (draw.choice(["en"] * 6 + ["de", "pt"]), True)
    is_english, style = language == "en", draw.choice(STYLES)
    name = {role: style(draw.choice(options)) for role, options in NAMES[language].items()}
    sold = _sold_lines(draw)
    money, discount, status, currency = traits = list(traits or ()) or [
        draw.choice(["price", "price", "amount", "both"]),
        draw.choice([None] * 4 + ["share", "percent", "line", "unit", "order", "net"]),
        draw.choice([None] * 3 + ["status"] * 3 + (["flag", "date", "events", "refund rows"] if is_english else [])),
        draw.choice([None] * 6 + ["one", "mixed"] + ["base"] * is_english),
    ]
    answers = {role: name[role] for role in ("basket", "item", "quantity", "customer", "time")}
    of_line, of_order = {}, {}

    if status is None:
        sold["is_sold"] = True
    if status == "events":
        views = sold.sample(frac=2, replace=True, random_state=seed)
        sold = pd.concat([sold.assign(is_sold=True), views.assign(is_sold=False)]).sort_values("order", kind="stable")
    if status == "refund rows":
        sold["is_sold"] = True
        back = sold.sample(frac=0.05, random_state=seed)
        back = back.assign(order=range(5001, 5001 + len(back)), time=back.time + timedelta(days=9), is_sold=False)
        sold = pd.concat([sold, back])
    sold = sold.reset_index(drop=True)

    rate = sold.currency.map(RATES) if currency in ("mixed", "base") else pd.Series(1.0, index=sold.index)
    price = (sold.price * rate).round(2)
    gross = (price * sold.quantity).round(2)
    off = gross * 0
    if discount in ("share", "percent"):
        off = gross * sold.share
        name["discount"] = (
            style(draw.choice(["discount", "discount pct", "discount rate"])) if is_english else name["discount"]
        )
        of_line[name["discount"]] = sold.share if discount == "share" else (100 * sold.share).round()
    elif discount == "order":
        whole = gross.groupby(sold.order).transform("sum")
        of_all = (whole * 0.1 * (sold.on_offer & (sold.order < 5000))).round(2)
        off = of_all * gross / whole
        name["discount"] = style(draw.choice(["order discount", "discount amount"])) if is_english else name["discount"]
        of_order[name["discount"]] = of_all
    elif discount:
        each = (price * sold.share).round(2)
        off = each * sold.quantity if discount in ("unit", "net") else (gross * sold.share).round(2)
        options = ["unit discount", "discount"] if discount == "unit" else ["discount", "discount amount", "line disc"]
        name["discount"] = style(draw.choice(options)) if is_english else name["discount"]
        of_line[name["discount"]] = each if discount == "unit" else off.round(2)
    paid = gross - off
    is_net = discount == "net" or (money == "both" and discount != "order" and draw.random() < 0.5)
    if money != "amount":
        of_line[name["price"]] = (paid / sold.quantity).round(2) if is_net and money == "price" else price
    if money != "price":
        of_line[name["amount"]] = paid.round(4) if is_net else gross
    money_role = "price" if money == "price" else "amount"
    answers[money_role] = name[money_role]
    if discount:
        answers["discount"] = "none" if is_net else f"{name['discount']}:{discount}"
    if currency:
        of_order[name["currency"]] = sold.currency if currency != "one" else "USD"
        answers["currency"] = name["currency"]
    if currency == "base":
        of_line[style("base row total")] = (
            of_line[name[money_role]] * (sold.quantity if money == "price" else 1) / rate
        ).round(4)
    if currency in ("mixed", "base") and money != "amount" and "usd" in name["price"].lower():
        of_line = {style("unit price") if key == name["price"] else key: value for key, value in of_line.items()}
        name["price"] = style("unit price")
        answers[money_role] = name[money_role]

    if status == "status":
        yes, no = draw.choice(STATUSES[language])
        by_order = {order: draw.random() for order in sold.order}
        of_order[name["status"]] = [
            (yes if is_sold else no)[int(by_order[order] * len(yes if is_sold else no))]
            for order, is_sold in zip(sold.order, sold.is_sold, strict=True)
        ]
        answers |= {"status": name["status"], "sold": yes}
    elif status == "flag":
        name["status"] = style(draw.choice(["is test", "void", "is cancelled", "voided flag"]))
        of_order[name["status"]] = sold.is_sold.map(
            draw.choice([{True: False, False: True}, {True: "N", False: "Y"}, {True: 0, False: 1}])
        )
    elif status == "date":
        name["status"] = style(draw.choice(["cancelled at", "voided on"]))
        of_order[name["status"]] = sold.time.where(~sold.is_sold)
    elif status == "events":
        name["status"] = style(draw.choice(["event type", "event", "action"]))
        of_line[name["status"]] = ["purchase" if is_sold else draw.choice(["view", "cart"]) for is_sold in sold.is_sold]
    elif status == "refund rows":
        name["status"] = style(draw.choice(["transaction type", "type"]))
        of_order[name["status"]] = sold.is_sold.map({True: "SALE", False: "REFUND"})

    is_email = "email" in name["customer"].lower()
    of_order[name["customer"]] = sold.customer.map("c{}@example.com".format) if is_email else sold.customer
    of_order[name["time"]] = sold.time
    of_line[name["quantity"]] = sold.quantity
    is_natural = draw.random() < 0.5
    keys = {
        name["basket"]: sold.order,
        name["item"]: sold["product"].map("P-{:03}".format) if is_natural else sold["product"],
    }
    decoys = {
        "line id": (of_line, sold.index + 1),
        "tax amount": (of_line, (gross * 0.2).round(2)),
        "unit cost": (of_line, (price * 0.6).round(2)),
        "order total": (of_order, (paid.groupby(sold.order).transform("sum") * 1.2).round(2)),
        "ship date": (of_order, sold.time + timedelta(days=3)),
        "cashier id": (of_order, sold.order % 4),
        "customer state": (of_order, sold.customer.map(lambda n: ["TX", "OK", "NY"][n % 3])),
        "subscription status": (of_order, sold.customer.map(lambda n: ["active", "cancelled"][n % 2])),
        "payment method": (of_order, sold.order.map(lambda n: ["card", "cash"][n % 2])),
    }
    for decoy in draw.sample(list(decoys), draw.randint(0, 4)):
        decoys[decoy][0][style(decoy)] = decoys[decoy][1]

    is_star = may_be_star and is_english and draw.random() < 0.5
    traits.append("star" if is_star else "flat")
    if is_star:
        orders = pd.DataFrame({name["basket"]: sold.order, **of_order}).drop_duplicates(name["basket"])
        products = pd.DataFrame({name["item"]: keys[name["item"]], name["label"]: sold.label}).drop_duplicates()
        if not is_natural and name["item"].lower().startswith("product") and draw.random() < 0.5:
            products = products.rename(columns={name["item"]: "id"})
        table = draw.choice(["order_items", "sales", "fact_sales"])
        tables = {
            table: pd.DataFrame(keys | of_line),
            draw.choice(["orders", "dim_order"]): orders,
            draw.choice(["products", "dim_product", "items"]): products,
        }
    else:
        columns = list((keys | {name["label"]: sold.label} | of_line | of_order).items())
        draw.shuffle(columns)
        table, tables = "sales", {"sales": pd.DataFrame(dict(columns))}
    if draw.random() < 0.4:
        tables["tickets"] = pd.DataFrame({"id": range(1, 6000), "user_id": [n % 7 for n in range(1, 6000)]})
        answers["products"] = list(tables)[2] if is_star else "none"
        tables["articles"] = pd.DataFrame({"id": range(1, 50), "title": [f"Blog post {n}" for n in range(1, 50)]})

    kept, net = sold[sold.is_sold], (paid / rate)[sold.is_sold].sum()
    if status == "refund rows":
        net -= (paid / rate)[~sold.is_sold].sum()
    columns = {"money": name[money_role], "quantity": name["quantity"], "customer": name["customer"]}
    columns |= {"status": name["status"]} if status else {}
    columns |= {"discount": name["discount"]} if discount and not is_net else {}
    truth = kept.order.nunique(), kept.customer.nunique(), None if currency == "mixed" else net
    return Shape(language, tables, table, answers, columns, *truth, traits)
