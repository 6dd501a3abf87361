"""In any shape, a shop is read right, or basket asks, or it says which role it lacks. It is never silently wrong."""

from collections import Counter

import duckdb
import pytest

import basket
from tests.lines.random_shapes import random_shape


def is_right(shape, found):
    net = found.reading.money and found.reading.money.net
    same_money = net is None if shape.net is None else net == pytest.approx(shape.net, rel=1e-4)
    return (found.baskets, found.customers) == (shape.baskets, shape.customers) and same_money


def outcome(shape, db, **flags):
    try:
        found = db.inspect(shape.table, **flags)
    except basket.InputError as error:
        assert "--" in str(error)
        return "asks"
    if is_right(shape, found):
        return "right"
    lacking = found.reading.lacking
    named = [role for role, column in shape.columns.items() if column in lacking.get(role, ())]
    unjoined = {table.table for table in found.reading.passed_over} & shape.tables.keys() - {"tickets", "articles"}
    return "lacks" if named or unjoined else "wrong"


def opened(shape):
    connection = duckdb.connect()
    for name, frame in shape.tables.items():
        connection.from_df(frame.reset_index(drop=True)).create(name)
    return basket.connect(connection)


def read_shapes(seeds):
    """The outcomes with no flag, of the shapes with English names."""
    counts = Counter()
    for seed in seeds:
        shape = random_shape(seed)
        db, about = opened(shape), (seed, shape.language, shape.traits)
        first = outcome(shape, db)
        counts[first] += shape.language == "en"
        assert first != "wrong", about
        if first != "right":
            keys = {role: shape.answers[role] for role in ("basket", "item")}
            assert outcome(shape, db, **keys) != "wrong", about
            assert outcome(shape, db, **shape.answers) in ("right", *["lacks"] * ("star" in shape.traits)), about
    return counts


def test_a_few_shapes():
    assert read_shapes(range(12))["right"]


@pytest.mark.slow
def test_hundreds_of_shapes_are_mostly_right_and_never_silently_wrong():
    counts = read_shapes(range(1000, 1300))
    print(counts)
    assert counts["right"] >= 0.8 * counts.total()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(400, 412))
def test_mine_and_segment_read_what_inspect_shows(seed):
    shape = random_shape(seed)
    db = opened(shape)
    found = db.inspect(shape.table, **shape.answers)
    mined = db.mine(**found.options, examine="none", min_count=5).summary
    assert (mined["lines"], mined["baskets"]) == (found.lines, found.baskets)
    assert mined["left_out"] | {"not_sold": found.left_out["not_sold"]} == found.left_out
    assert mined.get("money", {}).get("revenue") == pytest.approx(found.revenue)
    if found.customers:
        db.segment(**{name: value for name, value in found.options.items() if name != "label"}, k=2)
        features = db.segments(show="features").groupby("feature").value
        assert (features.size()["frequency"], features.sum()["frequency"]) == (found.customers, found.baskets)
        assert features.sum().get("spend") == pytest.approx(found.revenue)
