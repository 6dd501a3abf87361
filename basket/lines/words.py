"""The words of a name, however it is spelled."""

from __future__ import annotations

import re

ID_WORDS = "id no nr num number key code"


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def words_of(name: str) -> list[str]:
    """The same for Product ID, product_id and productId."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def has_word(name: str, words: set[str]) -> bool:
    """Also where the words of the name run together, as in PRODUCTCATEGORY."""
    return not words.isdisjoint([*words_of(name), re.sub("^(product|item)|(name|id)$", "", plain_name(name))])


def stem_of(name: str) -> str:
    """The same for category_id and category_name."""
    return re.sub(f"(?<=.)({'|'.join(ID_WORDS.split())}|name|description|desc)$", "", plain_name(name))
