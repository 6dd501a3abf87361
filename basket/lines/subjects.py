"""Whether a column describes products, stores or times, and which values of any other are common enough to show.

A name only proposes a subject, and the data must agree. The name of a person's column is taken at its word.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from basket.lines.words import words_of

Role = Literal["item", "level", "label", "attribute"]
Subject = Literal["person", "product", "store", "place", "time"]

MANY_CUSTOMERS = 10  # a value that so many share points to none of them
FEW_CUSTOMERS = 4  # a household or two
# With fewer customers for each shared value, the "customers" may be cashiers who all serve the same people.
CUSTOMERS_PER_VALUE = 5

_ENDING = "(?:id|ids|no|nr|num|number|key|code|ref|name|names|uuid|guid|hash|[0-9]+)"
_PEOPLE = (
    "customer|cust|client|member|user|shopper|household|buyer|purchaser|payer|recipient|contact|person|guest|patient|"
    "student|subscriber|attendee|owner|holder|cardholder|account|company|parent|referrer|referee|sponsor|spouse|"
    "employee|cashier|clerk|staff|manager|rep|salesperson|seller|consignor|login|billing|shipping|card|loyalty|"
    "soldto|shipto|billto|"
    # Staff, whom many customers share.
    "advis[eo]r|agent|assistant|associate|attendant|barber|barista|bartender|beautician|broker|chef|coach|colleague|"
    "consultant|courier|dentist|doctor|driver|groomer|hairdresser|host|hostess|installer|instructor|mechanic|nurse|"
    "officer|operator|optician|packer|pharmacist|physician|picker|practitioner|prescriber|receptionist|representative|"
    "rider|salesm[ae]n|saleswom[ae]n|server|specialist|stylist|supervisor|teacher|technician|teller|therapist|trainer|"
    "tutor|vet|waiter|waitress|worker|"
    "kunde|berater|fahrer|kassierer|kellner|mitarbeiter|verk(?:ä|ae)ufer|caissier|conseiller|serveur|vendeur|"
    "cliente|cajero|camarero|empleado|vendedor"
)
_PERSON = re.compile(f"(?:sales|account|store|shop|service|delivery)?(?:{_PEOPLE})s?{_ENDING}*|by|to")
_STILL_PERSON = re.compile(f"{_ENDING}|initials|alias|username|display|assigned|on|duty|in|charge")
_PERSONAL = re.compile(
    r"e?mail|(?:tele)?phone|mobile|address[0-9]?|street|iban|ssn|passport|birth(?:day|date)?|dob|\w+email"
)
_SUBJECTS: dict[Subject, str] = {
    "product": (
        "(?:line)?(?:product|item|article)s?(?:[a-z]*category|description|desc|type|group|class|family|line)?|skus?|"
        "stock|goods|upc|ean|gtin|barcode|isbn|asin|plu|description|label|(?:sub)?(?:category|department|commodity)|"
        "dept|aisle|brand|manufacturer"
    ),
    "store": "store|shop|branch|outlet|till|register|kiosk",
    "place": "country|region|location|site|channel|market",
    "time": "date|time|hour|day|weekday|week|month|quarter|season|year",
}


def subject_of(column: str, role: Role = "attribute") -> Subject | None:
    """What a column's name says that its values are. A place may be a shop's or a customer's."""
    words = words_of(column)
    while words and re.fullmatch(_ENDING, words[-1]):
        words.pop()
    if not words:  # a bare "name" or "id" is that of the item, if it is not that of a person
        return "person" if role == "attribute" else None
    if any(map(_PERSONAL.fullmatch, words)):
        return "person"
    if re.search("(first|last|full|given|family|sur|nick)name", "".join(words_of(column))):
        return "person"
    if people := [at for at, word in enumerate(words) if _PERSON.fullmatch(word)]:
        # A waiter_initials names somebody, and a customer_category does not.
        return "person" if all(map(_STILL_PERSON.fullmatch, words[people[-1] + 1 :])) else None
    for subject, names in _SUBJECTS.items():
        # A store_contact is no store. Products must pass a harder test, so any word may propose them.
        if any(
            re.fullmatch(f"(?:{names}){_ENDING}*", word) for word in (words if subject == "product" else words[-1:])
        ):
            return subject
    return None


@dataclass(frozen=True)
class Holders:
    """How a column's values are spread over the customers."""

    customers: int
    weights: Mapping[int, float]  # by the number of customers who have a value, how much of the data has such values

    @classmethod
    def of(cls, customers: int, by_value: Mapping[str, int]) -> Holders:
        weights: Counter[int] = Counter()
        for holders in by_value.values():
            weights[holders] += holders
        return cls(customers, weights)

    @property
    def are_owned(self) -> bool | None:
        """Whether most of the data has values that belong to a few customers each; None where that cannot be told."""
        if self.customers < 2 or not self.weights:
            return None
        return self._share_up_to(min(FEW_CUSTOMERS, max(1, self.customers // CUSTOMERS_PER_VALUE))) > 1 / 2

    def share(self, common_values: int) -> bool:
        """Whether the values that many customers have are a trait, and not just the commonest of a list of names."""
        if not common_values or self.customers < CUSTOMERS_PER_VALUE * common_values:
            return False
        return self._share_up_to(MANY_CUSTOMERS - 1) <= 1 / 3

    def _share_up_to(self, most: int) -> float:
        return sum(weight for holders, weight in self.weights.items() if holders <= most) / sum(self.weights.values())


@dataclass(frozen=True)
class Signs:
    """What the data says about a column; None where it cannot say."""

    varies: float | None = None  # the share of baskets with several lines that have several values, as products do
    follows_item: float | None = None  # the share of lines that have their product's commonest value
    is_owned: bool | None = None  # as `Holders.are_owned`


def is_impersonal(subject: Subject | None, role: Role, signs: Signs) -> bool:
    """Whether a column is known to describe a product, a store or a time."""
    varies, follows_item = signs.varies, signs.follows_item
    if subject == "person":
        return False
    if subject in ("store", "time"):
        return not signs.is_owned
    if subject == "product":
        if follows_item is not None and follows_item < 0.2:
            return False
        if varies is not None and varies >= 0.05:
            return True
        return not signs.is_owned and (varies is None or (follows_item or 0) >= 0.9)
    if signs.is_owned:
        return False
    if (varies or 0) < 0.5:
        return signs.is_owned is False and (follows_item or 0) >= 0.9
    return role == "item" or (signs.is_owned is False if role == "level" else (follows_item or 0) >= 0.5)
