"""Tells the columns that identify a customer, such as an e-mail address, from those that describe one."""

from __future__ import annotations

import re

import pyarrow as pa
import pyarrow.compute as pc

from basket.segments.features import MAX_LEVELS

# Numbers in a column whose name ends so are labels, however often they repeat.
_CODE_ENDINGS = {"id", "key", "phone", "telephone", "zip", "zipcode", "postcode", "postalcode"}
_NUMBER_ENDINGS = {"no", "nr", "num", "number", "code", "mobile"}  # which may also be counts
LEAST_ROWS = 10  # in fewer, any column may have no repeats


def is_identifier(name: str, column: pa.ChunkedArray) -> bool:
    """`column` holds text or doubles."""
    known = len(column) - column.null_count
    if not pa.types.is_floating(column.type):
        distinct = pc.count_distinct(column).as_py()
        return bool(distinct > MAX_LEVELS or (known >= LEAST_ROWS and distinct > known * (0.9 if known < 50 else 0.5)))
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if {"".join(words[-1:]), "".join(words[-2:])} & _CODE_ENDINGS:
        return True
    if known < LEAST_ROWS or not (_is_whole(column[:1000]) and _is_whole(column)):
        return False
    if pc.count_distinct(column).as_py() < known:
        return False
    least, most = (bound.as_py() for bound in pc.min_max(column).values())
    row_numbers, card_numbers = most - least == known - 1, least >= 1e8 and most < 10 * least
    return bool(row_numbers or card_numbers or set(words[-1:]) & _NUMBER_ENDINGS)


def _is_whole(column: pa.ChunkedArray) -> bool:
    return bool(pc.all(pc.equal(pc.floor(column), column), min_count=0).as_py())
