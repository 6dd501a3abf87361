"""The comparison between engines sees a difference in a value of any type."""

from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pytest

from tests.engines.places import assert_same


@pytest.mark.parametrize(
    ("value", "other"),
    [
        (datetime(2024, 3, 31, 23, 30), datetime(2024, 3, 31, 23, 31)),
        (date(2024, 3, 31), date(2024, 4, 1)),
        (Decimal("1.50"), Decimal("1.51")),
        (Decimal("1.50"), None),
        (["a", "b"], ["b", "a"]),
        (1_000_000, 1_000_001),
    ],
)
def test_a_difference_is_seen(value, other):
    expected = pd.DataFrame({"value": [value]})
    assert_same(expected.copy(), expected)
    with pytest.raises(AssertionError):
        assert_same(pd.DataFrame({"value": [other]}), expected)
