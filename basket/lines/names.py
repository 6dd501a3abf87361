"""What the words of a column's name propose. `sale_price`, `Unit Price USD` and `UNITPRICE` are all a price."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from basket.lines.words import word_set, words_of

CURRENCIES = word_set(
    "usd eur gbp jpy cny rmb inr cad aud nzd chf sek nok dkk isk pln czk huf ron bgn rub uah brl mxn ars clp cop zar "
    "ngn kes egp aed sar qar ils krw hkd twd sgd myr thb idr php vnd pkr bdt lkr"
)
IN_CURRENCY = "usd"  # the term that stands for any of them

# Each term, with the other words that mean it.
_SPELLINGS = {
    "id": "no nr num nbr number key code cd sk pk fk uuid guid ref reference identifier",
    "transaction": "trans tran txn trx tx",
    "invoice": "inv",
    "order": "ord",
    "receipt": "rcpt",
    "product": "prod",
    "item": "itm",
    "customer": "cust",
    "household": "hh hshd",
    "quantity": "qty qnty quantities",
    "amount": "amt",
    "total": "tot",
    "extended": "ext",
    "sale": "sales selling sell",
    "description": "desc descr",
    "timestamp": "datetime ts dttm",
    "date": "dt",
    "discount": "discounts disc discnt dsc markdown mkdn rebate",
    "percent": "pct perc percentage",
    "refund": "refunds",
    "return": "returns rtn rtrn",
    "cancelled": "canceled cancel cancellation cancelation",
    "void": "voided",
    "currency": "ccy curr",
    "category": "cat",
    "fulfilment": "fulfillment shipping shipment ship delivery courier",
    "behaviour": "behavior",
    "status": "stat sts",
    "document": "doc",
    "name": "nm",
    "email": "mail",
    "flag": "flg ind indicator yn",
    IN_CURRENCY: " ".join(CURRENCIES),
}
_TERMS = {word: term for term, words in _SPELLINGS.items() for word in words.split()}


@dataclass(frozen=True)
class Pattern:
    """A name fits if it has a term of each group that it `needs`, and no others but those that it `may` have."""

    needs: tuple[frozenset[str], ...]
    may: frozenset[str]

    @property
    def terms(self) -> frozenset[str]:
        return self.may.union(*self.needs)

    def fits(self, name: str) -> bool:
        terms = terms_of(name)
        return terms <= self.terms and all(terms & group for group in self.needs)


_VOCABULARY = set(_TERMS)  # and the terms that `_known` adds


def _known(terms: str) -> frozenset[str]:
    _VOCABULARY.update(terms.split())
    return word_set(terms)


def _name(*needs: str, may: str = "") -> Pattern:
    return Pattern(tuple(map(_known, needs)), _known(may))


_ORDER = "order invoice transaction receipt basket ticket bill"
_PRODUCT = "item product article sku"
_OF_LINE = f"line row detail sale transaction invoice {_PRODUCT}"
_MONEY = f"{IN_CURRENCY} in local"
_OF_UNIT = f"unit each per order {_PRODUCT} {_MONEY}"
_VALUE = "amount total value revenue subtotal sale spend turnover"
_PERSON = "customer client member shopper household buyer"
_WHEN = "date time timestamp at on"
_SOLD = f"{_ORDER} sale purchase ordered sold purchased"
_CLOCK = "utc local gmt of and"
_ITEM_NAMES = [_name("description label", may=_PRODUCT), _name(_PRODUCT, "name title", may="line menu english")]

# For each role, its names in tiers, the best first. Names of one tier fit equally well.
USUAL: dict[str, list[list[Pattern]]] = {
    "basket": [[_name(f"{_ORDER} cart tid", may="id sale pos header")]],
    "item": [
        [_name(f"{_PRODUCT} upc ean gtin barcode", may="id stock menu seller"), _name("stock", "id")],
        _ITEM_NAMES,
    ],
    "label": [_ITEM_NAMES, [_name("name title")]],
    "quantity": [[_name("quantity units", may=f"sold order ordered purchased of id {_OF_LINE}")]],
    "price": [
        [_name("price", "net final paid actual discounted sale sold", may=_OF_UNIT)],
        [_name("price", may=_OF_UNIT), _name("unit", "amount value rate", may=_MONEY)],
    ],
    "amount": [
        [_name("net", _VALUE, may=f"{_OF_LINE} extended {_MONEY}")],
        [
            _name("amount revenue", may=f"{_OF_LINE} {_MONEY}"),
            _name("line", "total", may=f"amount {_OF_LINE} {_MONEY}"),
            _name("sale", "value", may=_MONEY),
        ],
    ],
    "customer": [
        [_name(_PERSON, "unique", may="id")],
        [_name(f"{_PERSON} user", may="id")],
        [_name("customer", "name")],
    ],
    "time": [
        [_name(_SOLD, _WHEN, may=_CLOCK), _name("date timestamp", may=f"time {_CLOCK}")],
        [_name("created placed creation added", _WHEN, may=f"{_SOLD} {_CLOCK}"), _name("time day", may=_CLOCK)],
    ],
    "category": [[_name("category", may="product item name id")], [_name("department")]],
    "store": [[_name("store shop branch outlet", may="id")], [_name("till register", may="id")]],
}
# Names that often mean something else. They count after the usual ones, if the values fit the role.
POSSIBLE: dict[str, list[list[Pattern]]] = {
    "basket": [[_name("sale purchase check checkout", "id")]],
    "item": [[_name("plu asin isbn", may="id"), _name("variant", "id sku", may="product")]],
    "quantity": [[_name("quantity units pieces", may=f"total sold {_OF_LINE}")]],
    "price": [[_name("price", "list regular retail original gross purchase base standard", may=_OF_UNIT)]],
    "amount": [
        [
            _name("sale", may=_MONEY),
            _name("line row extended", f"{_VALUE} price", may=f"net {_OF_LINE} {_MONEY}"),
            _name("item product", "total subtotal", may=f"price {_MONEY}"),
        ],
        [_name(_VALUE, may=f"gross paid final purchase base {_OF_LINE} {_MONEY}"), _name("total", "price", may=_MONEY)],
    ],
    "customer": [
        [_name(f"{_PERSON} billing user", "email", may="address e"), _name("loyalty", "id card", may=_PERSON)],
        [_name("email", may="address e")],
        [_name(f"{_PERSON} billing", "name", may="full")],
    ],
    "time": [[_name("business event trading paid completed checkout", f"{_WHEN} day", may=f"{_SOLD} {_CLOCK}")]],
    "store": [
        [_name("store shop branch outlet", "name")],
        [_name("location site", may="id name store")],
        [_name("country", may="id")],
    ],
}

# The value of a whole order, in a table with a row for each. What was paid for the goods comes first.
ORDER_VALUE = [
    [_name("subtotal", may=f"order amount price {_MONEY}")],
    [_name("total value spend amount", may=f"order grand price {_MONEY}")],
]
TIME_OF_DAY = _name("time", may=f"of day {_SOLD} local")
# The same money in the shop's own currency.
BASE_MONEY = _name(f"{_VALUE} price", f"base reporting home {IN_CURRENCY}", may=f"net currency {_OF_LINE} {_OF_UNIT}")
NET = word_set("net final paid discounted")
WHEN = word_set(_WHEN)
OF_ORDER = word_set("order invoice receipt basket ticket bill")
OF_LINE = word_set("line row item")
OF_UNIT = word_set("unit each")
SHARE = word_set("percent rate share fraction")
SUM_OF_MONEY = word_set(f"amount value total {IN_CURRENCY}")
ITEM_LIST = _name("items products articles skus ids basket cart", may=f"{_PRODUCT} list")
# Columns that are what they say, and so are not offered for a role that has none.
PLAIN_FACTS = _known(
    "channel method payment brand colour color size gender sex age city region province zip postcode address phone "
    "category department aisle segment vendor supplier tax vat cost profit margin weight rating week month year "
    "quarter hour weekday position rank note notes comment source device url updated modified birth due fulfilment "
    "cashier employee staff"
)
# A column about one of these says nothing of the sale: a subscription can be cancelled, and a review pending.
OTHER_SUBJECTS = _known(
    "customer client member membership subscription account user product review marketing newsletter email loyalty "
    "stock category department reason policy note notes comment comments tag tags ticket"
)

_OF_SALE = f"{_ORDER} line item sale purchase"
STATUS = _name(
    "status", may=f"{_OF_SALE} payment financial booking checkout charge document current id name description"
)
EVENT = _name("event behaviour", "type name")
FULFILMENT = _name("fulfilment", "status", may=_OF_SALE)
# These are a status only if one of their values is known as one: a state may as well be Texas.
MAYBE_STATUS = _name("state stage outcome result", may=f"{_OF_SALE} payment fulfilment")
MAYBE_EVENT = _name("type kind event action activity", may=f"{_OF_SALE} record document entry id")
_IS = f"is was has flag status by {_OF_SALE}"
UNSOLD_FLAG = _name("test training void cancelled deleted", may=f"{_IS} {_WHEN}")
UNDONE_FLAG = _name("returned refunded", may=f"{_IS} {_WHEN}")
REFUND_FLAG = _name("return refund", may=f"{_IS} {_WHEN}")
SOLD_FLAG = _name("purchased paid completed success successful", may="is was has flag")

DISCOUNT = _name(
    "discount",
    may=f"amount value total percent rate share fraction unit per price promotion promo coupon match retail applied "
    f"{_ORDER} {_OF_LINE} {_MONEY}",
)
ALSO_DISCOUNT = _name(
    "coupon promo promotion voucher off", f"amount value percent {IN_CURRENCY}", may=f"{_ORDER} {_OF_LINE}"
)
SAVINGS = _name("savings saved", may=f"amount total {_OF_LINE}")
_TAKEN_BACK = "refund refunded return returned"
TAKEN_BACK = word_set(_TAKEN_BACK)
UNITS_BACK = _name("quantity units", f"{_TAKEN_BACK} cancelled", may=_OF_LINE)
MONEY_BACK = _name(_TAKEN_BACK, may=f"amount value total {_ORDER} {_OF_LINE} {_MONEY}")
CURRENCY = _name("currency", may=f"id iso name {_ORDER} sale payment price presentment")

_LONGEST_RUN = 40  # of letters that may be words run together


@cache
def terms_of(name: str) -> frozenset[str]:
    """The name's words, each in its usual spelling."""
    words = words_of(name.replace("%", " percent ").replace("#", " id "))
    terms = [_TERMS.get(part, part) for word in words for part in _parts_of(word) or [word]]
    # A discount price is a price, and a price discount a discount.
    return frozenset([*terms[:-2], "discounted", "price"] if terms[-2:] == ["discount", "price"] else terms)


@cache
def _parts_of(word: str) -> tuple[str, ...]:
    """The fewest known words that run together as this one, as in INVOICENO; none if there are no such words."""
    if word in _VOCABULARY:
        return (word,)
    cuts = range(2, len(word) - 1) if len(word) <= _LONGEST_RUN else ()
    ways = [(word[:cut], *rest) for cut in cuts if word[:cut] in _VOCABULARY and (rest := _parts_of(word[cut:]))]
    return min(ways, key=len, default=())


def rank_of(name: str, tiers: list[list[Pattern]]) -> int | None:
    """The first tier that the name fits."""
    return next((rank for rank, tier in enumerate(tiers) if any(pattern.fits(name) for pattern in tier)), None)


def is_conventional(name: str, role: str) -> bool:
    return rank_of(name, USUAL[role]) is not None
