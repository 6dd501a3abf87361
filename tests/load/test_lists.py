"""A list in a cell is read alike in both layouts."""

import csv
import io

import pytest

from basket.load.lists import listed_items


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        ("frozenset({'tea', \"Bob's, big\"})", ["tea", "Bob's, big"]),
        (r"['it\'s', 'a\\b', 'NULL']", ["it's", "a\\b", "NULL"]),
        ("[np.str_('a (b)'), np.int64(7)]", ["a (b)", "7"]),
        ("['a' 'b c']", ["a", "b c"]),
        ("{whole milk,NULL,it's,12\" pan}", ["whole milk", "it's", '12" pan']),
        ('c("a", "b")', ["a", "b"]),
        ('["\\u00e9", "b"]', ["é", "b"]),
        ("{}", []),
    ],
)
def test_python_and_sql_read_the_same_items(shop, cell, items):
    assert listed_items(cell) == items
    text = io.StringIO()
    csv.writer(text).writerows([("order_id", "items", "total"), (1, cell, 5), (2, "[jam]", 1)])
    assert shop.read(text.getvalue())[0][1] == items
