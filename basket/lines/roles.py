"""Finds which column of the order lines plays which role."""

from __future__ import annotations

import logging
from collections.abc import Collection
from dataclasses import dataclass

from basket.db.database import Column
from basket.errors import InputError
from basket.lines.conventions import CONVENTIONAL, plain_name
from basket.lines.settings import LineSettings
from basket.lines.source import Source, quoted_names
from basket.settings import flag

log = logging.getLogger("basket")


_FAMILIES = {
    "quantity": {"integer", "decimal", "float", "text"},
    "price": {"integer", "decimal", "float", "text"},
    "amount": {"integer", "decimal", "float", "text"},
    "time": {"time", "text"},
}


@dataclass(frozen=True)
class Roles:
    basket: tuple[Column, ...]
    item: Column
    label: Column | None = None
    quantity: Column | None = None
    price: Column | None = None
    amount: Column | None = None
    customer: Column | None = None
    time: Column | None = None

    def stored(self) -> dict[str, object]:
        """The choice, as it would be passed in flags."""
        named = {role: column.name for role, column in vars(self).items() if isinstance(column, Column)}
        return {"basket": [column.name for column in self.basket], **named}


def conventional_columns(source: Source, role: str, taken: Collection[Column] = ()) -> list[Column]:
    """The columns whose name and type fit the role."""
    free = [c for c in source.columns if c not in taken and c.family in _FAMILIES.get(role, {c.family})]
    for names in CONVENTIONAL[role]:
        if fits := [column for column in free if plain_name(column.name) in names]:
            return fits
    return []


def find_column(
    source: Source, role: str, given: str | None, taken: Collection[Column] = (), *, required: bool = False
) -> Column | None:
    """The column that the user named, or else the one with a conventional name."""
    if given is not None:
        turned_off = given.lower() == "none" and all(c.name.lower() != "none" for c in source.columns)
        if turned_off and not required:
            return None
        column = source.column(given, flag(role))
        if column.family not in _FAMILIES.get(role, {column.family}):
            wanted = "dates" if role == "time" else "numbers"
            raise InputError(f'{flag(role)} needs {wanted}, but column "{column.name}" is {column.type}.')
        return column
    fits = conventional_columns(source, role, taken)
    if len(fits) > 1:
        raise InputError(
            f"{source.title} has several columns that could be the {role}: "
            f"{quoted_names([column.name for column in fits])}. Pass one with {flag(role)}"
            + ("." if required else f", or pass {flag(role)} none.")
        )
    if not fits and required:
        raise InputError(
            f"{source.title} has no column with a usual name for the {role}. Pass one of "
            f"{quoted_names([column.name for column in source.columns])} with {flag(role)}."
        )
    return fits[0] if fits else None


def find_roles(
    source: Source, settings: LineSettings, *, optional: Collection[str], required: Collection[str] = ()
) -> Roles:
    """The basket and item columns, and those of the other roles that the command has a use for."""
    basket = [source.column(name, "--basket") for name in settings.basket]
    given = {role: getattr(settings, role) for role in Roles.__annotations__ if role != "basket"}
    chosen = {
        role: find_column(source, role, name, required=role == "item" or role in required)
        for role, name in given.items()
        if name is not None
    }
    found: dict[str, Column] = {}
    for role in Roles.__annotations__:
        money_is_settled = role in ("price", "amount") and (chosen.get("price") or chosen.get("amount"))
        needed = role in ("basket", "item") or role in required
        if role in chosen or money_is_settled or (role == "basket" and basket):
            continue
        if needed or role in optional:
            # A customer or a day may well be part of the basket key.
            taken = [c for c in chosen.values() if c] + ([] if role in ("customer", "time") else basket)
            if column := find_column(source, role, None, taken, required=needed):
                found[role] = column
                if role == "basket":
                    basket = [column]
                else:
                    chosen[role] = column
    if found:
        log.info("Columns: %s", " ".join(f'{flag(role)} "{column.name}"' for role, column in found.items()))
    item = chosen.pop("item")
    assert item is not None
    if item in basket:
        raise InputError(f'Column "{item.name}" cannot be both --basket and --item.')
    return Roles(basket=tuple(basket), item=item, **chosen)
