"""Whether a name, as a whole, says that its line is a charge and no product.

A name is about its last noun: "Next day delivery" is a delivery, and "Delivery van toy" is a toy. What follows a dash
or a word such as "to" or "for" only adds detail.
"""

from __future__ import annotations

import re
from enum import Enum, auto

from basket.lines.words import word_set, words_of


class Claim(Enum):
    """What a name says. All but the first need the data to agree."""

    CHARGE = auto()
    REDUCTION = auto()  # as a category, "Discount" may hold goods on sale
    CREDIT = auto()  # "Coupon SAVE10" is no product if it takes money off, but "Coupon book" is one
    ADJUSTMENT = auto()  # one that moves no money is a note on a product's stock
    AMBIGUOUS = auto()  # also a word for goods, as "Carriage" is in a toy shop
    TIPS = auto()  # more often one for goods


def _claims(claim: Claim, nouns: str) -> dict[str, Claim]:
    return dict.fromkeys(nouns.split(), claim)


_DONATIONS = "donation donations spende spenden donación donacion donativo donatie donazione doação"
# Nouns that no goods have, so that a word or two of any kind may precede them, as in "Amazon fee".
_PLAIN = (
    _claims(
        Claim.CHARGE, "fee fees charge charges surcharge surcharges postage shipping freight commission commissions"
    )
    | _claims(Claim.CHARGE, "gratuity gratuities levy deposit deposits versand versandkosten gebühr gebühren pfand")
    | _claims(Claim.CHARGE, "trinkgeld frais livraison pourboire propina envío envio verzendkosten statiegeld")
    | _claims(Claim.CHARGE, "spedizione frete corkage")
    | _claims(Claim.CHARGE, _DONATIONS)
    | _claims(Claim.REDUCTION, "discount discounts coupon coupons rebate rabatt remise descuento korting sconto")
    | _claims(Claim.ADJUSTMENT, "adjustment adjustments")
)
# Nouns that goods have too. Each other word must be one that is said of charges.
_SHARED = (
    _claims(Claim.CHARGE, "delivery handling shipment courier tax taxes vat rounding")
    | _claims(Claim.ADJUSTMENT, "adjust correction debt")
    | _claims(Claim.AMBIGUOUS, "tip carriage manual post porto service")
    | _claims(Claim.TIPS, "tips")
)
_SAID_OF_CHARGES = word_set(
    "standard std express expedited priority economy premium regular special tracked signed recorded registered rush "
    "next same day days hour hours overnight saturday sunday weekend evening first second st nd class flat rate fixed "
    "free local home domestic national international intl overseas worldwide ground air mail royal parcel zone "
    "mainland uk us usa eu europe ups dhl dpd gls usps fedex evri hermes extra additional added optional automatic "
    "auto minimum late order orders sales store online web customer staff driver server waiter rider cash credit bank "
    "payment transaction processing booking admin packing return returns fuel eco environmental recycling "
    "cancellation restocking bad price misc other mfg manufacturer loyalty promo promotional and of the per"
)
# What a charge may be for. These are goods where they end the name: "Bag charge", but "Shipping bag".
_CHARGED_FOR = word_set("small large card cover table packaging bag bags carrier plastic paper bottle can crate keg")
# Words that may follow the noun without becoming what the name is about.
_AFTER = word_set("cost costs amount line lines entry code total paid due applied refund income p x")
_DETAIL = re.compile(r"\s[-–—|]\s|[:,;(\[]|\s(?:to|for|on|via|by|from|de)\s", re.IGNORECASE)
# Goods that come with or without a charge: "Cola incl. deposit".
_INCLUDED = word_set("with without incl including inc includes plus no excl mit ohne inkl zzgl free")
# Charges at the till that are named after a thing or a service.
_TILL_CHARGE = re.compile(
    r"(\d+ ?[pc] )?((plastic|paper|single.use) )?(carrier|to.?go|take.?(away|out)|checkout) bags?( \d+ ?[pc])?"
    r"|tragetasche|gift.?wrapping|(package|shipping|delivery|order) (protection|insurance)"
)
# Other ways to ask for money for a cause. Each is matched to the whole name, with its details.
_GIVING = {
    r"(charity|charitable) (round.?up|contribution|giving)s?\b.*|gift.?aid"
    r"|round.?(it )?up\b.*\b(charity|donate|donation|nearest)\b.*|donate( now| today)?(( to | for |\W+\d).*)?"
    r"|(carbon|co2|climate) (offset(ting)?|contribution|compensation)s?((\W+\d| [-(]).*)?": Claim.CHARGE,
    r"(voluntary |optional )?contributions?|charity": Claim.AMBIGUOUS,
    r"(order |cash )?round.?(it )?up( (for|to) .+)?": Claim.TIPS,  # or a weedkiller
}
# Shops charge these for anything, as in "Hazmat handling". But an energy drink or a book may end in one too.
_FOR_ANYTHING = word_set("charge delivery handling")
_MOST_OTHER_WORDS = 2
_NOUNS = _PLAIN | _SHARED

# A cheap test that each such name passes, in lower case.
CANDIDATE = "|".join(
    sorted(
        {"[ps] ?& ?[ph]", "(carrier|go|away|out) bag", "wrapping", "protection", "insurance", *_NOUNS}
        | {"tragetasche", "charit", "round.?(it )?up", "donate", "gift.?aid", "offset", "contribution", "compensation"}
    )
)


def claim_of(name: str) -> Claim | None:
    subject, *details = _DETAIL.split(name.strip("([ "))
    whole = name.strip("([ ").replace("_", " ").casefold()
    if giving := next((claim for form, claim in _GIVING.items() if re.fullmatch(form, whole)), None):
        return giving
    if _TILL_CHARGE.fullmatch(subject.strip().casefold()):
        return Claim.AMBIGUOUS
    words = _words(subject)
    nouns = [place for place, word in enumerate(words) if word in _NOUNS]
    if not nouns:
        return None
    before, after = words[: nouns[-1]], words[nouns[-1] + 1 :]
    # Short words after the noun are units and codes, as in "Deposit 25 ct".
    if any(word not in _AFTER and word not in _SAID_OF_CHARGES and len(word) > 2 for word in after):
        return Claim.CREDIT if _NOUNS.get(words[0]) is Claim.REDUCTION else None
    others = [word for word in _other_words(before) if word not in _CHARGED_FOR]
    # A charity's name may be of any length.
    is_long = len(others) > _MOST_OTHER_WORDS and words[nouns[-1]] not in _DONATIONS.split()
    if others and (is_long or _INCLUDED & set(before)):
        return None
    if others and words[nouns[-1]] in _FOR_ANYTHING:
        return Claim.AMBIGUOUS
    if others and words[nouns[-1]] in _SHARED:
        return None
    claims = [_NOUNS[words[place]] for place in nouns]
    if set(claims) <= {Claim.AMBIGUOUS, Claim.TIPS}:
        return _of_ambiguous(words, claims, has_details=any(_other_words(_words(text)) for text in details))
    return next(claim for claim in reversed(claims) if claim not in (Claim.AMBIGUOUS, Claim.TIPS))


def _of_ambiguous(words: list[str], claims: list[Claim], *, has_details: bool) -> Claim | None:
    """Next-day carriage is a charge, but "Service manual" and "Tips for gardeners" are books."""
    if has_details or len(claims) > 1:
        return None
    if len(words) == 1:
        return claims[0]
    return None if _CHARGED_FOR & set(words) or words[-1] == "manual" else Claim.AMBIGUOUS


def _words(text: str) -> list[str]:
    text = re.sub(r"(?i)\b([ps]) ?& ?([ph])\b", "postage", text)
    # A code may run its words together, as in AMAZONFEE. Coffee and toffee end alike.
    text = re.sub(r"(?i)(?<=\w{3})(?<![ctk][oa]f)(fees?|postage|pfand|gebühr(?:en)?)\b", r" \1", text)
    return [word for word in words_of(text) if not word.isdigit()]


def _other_words(words: list[str]) -> list[str]:
    return [word for word in words if word not in _SAID_OF_CHARGES and word not in _NOUNS]
