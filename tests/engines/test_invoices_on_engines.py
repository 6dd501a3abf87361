"""Plain and netted invoices on a server. DuckDB's results are the oracle."""

import pandas as pd
import pyarrow as pa
import pytest

from tests.engines.places import assert_same
from tests.mining.test_invoices import COLUMNS, untidy_lines


@pytest.mark.parametrize("place", ["postgres"], indirect=True)
@pytest.mark.parametrize("seed", [0, 1])
def test_untidy_lines_give_the_same_money_and_features(place, duck, seed):
    for one in (place, duck):
        one.put("sales", pa.Table.from_pandas(pd.DataFrame(untidy_lines(seed), columns=COLUMNS)))
        one.mine(min_count=5, max_length=2, time="none")
        one.db.segment("sales", k=2, fee="b", **one.flags)
    for view in ("item_scores", "rule_measures", "segment_features"):
        assert len(duck.view(view)), view
        assert_same(place.view(view), duck.view(view), view)
