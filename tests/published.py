import duckdb
import pytest

import basket
from basket.evaluation.command import evaluate
from basket.evaluation.settings import EvaluateSettings
from basket.mining.rule_baskets import baskets
from basket.mining.settings import BasketsSettings
from basket.recommend.command import recommend
from basket.recommend.settings import RecommendSettings
from basket.runs.export.command import export
from basket.runs.settings import ExportSettings


class Shop:
    """An open database, with the commands and short ways to fill and read it."""

    def __init__(self, file=":memory:"):
        self.connection = duckdb.connect(file)

    def put(self, baskets, table="sales"):
        lines = [(number, item) for number, items in enumerate(baskets) for item in items]
        self.connection.execute(
            f"CREATE OR REPLACE TABLE {table} AS SELECT unnest(?::INT[]) AS basket_id, unnest(?::TEXT[]) AS item",
            [[line[0] for line in lines], [line[1] for line in lines]],
        )

    def mine(self, baskets=None, table="sales", **flags):
        if baskets is not None:
            self.put(baskets, table)
        return basket.connect(self.connection).mine(table, **flags)

    def sql(self, query, *parameters):
        names = [column[0] for column in self.connection.execute(query, parameters).description]
        return [dict(zip(names, row, strict=True)) for row in self.connection.fetchall()]

    def recommend(self, items=(), **flags):
        return recommend(self.connection, RecommendSettings(items=items, **flags)).to_pylist()

    def baskets(self, rule_id=None, **flags):
        return baskets(self.connection, BasketsSettings(rule_id=rule_id, **flags)).to_pylist()

    def evaluate(self, table=None, **flags):
        return evaluate(self.connection, EvaluateSettings(table=table, **flags)).summary

    def export(self, out, **flags):
        return export(self.connection, ExportSettings(out=out, **flags))


@pytest.fixture
def shop():
    shop = Shop()
    yield shop
    shop.connection.close()


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory):
    """The demo shop, mined and segmented. Tests that write take a copy."""
    file = tmp_path_factory.mktemp("acting") / "shop.duckdb"
    basket.connect(file).demo()
    return file


@pytest.fixture
def random_baskets():
    """Makes seeded baskets in which items come in overlapping families."""
    import random

    def make(seed, count=120, items="abcdefghijkl"):
        draw = random.Random(seed)
        families = [draw.sample(items, 4) for _ in range(4)]
        return [
            {item for item in draw.choice(families) if draw.random() < 0.75} | {draw.choice(items)}
            for _ in range(count)
        ]

    return make
