from itertools import count

import duckdb
import numpy as np
import pandas as pd
import pytest

from basket.segments.assign import assign
from basket.segments.command import segment
from basket.segments.settings import AssignSettings, SegmentSettings

NAMES = count()


class Shop:
    """A database in memory, with the commands and short ways to fill and read it."""

    def __init__(self):
        self.connection = duckdb.connect()

    def put(self, table, frame):
        self.connection.execute(f'CREATE OR REPLACE TABLE "{table}" AS FROM frame')

    def rows(self, sql):
        return self.connection.execute(sql).fetchall()

    def frame(self, sql):
        return self.connection.execute(sql).df()

    def segment(self, table=None, **flags):
        return segment(self.connection, SegmentSettings(table=table, **flags))

    def fit(self, table, **flags):
        """A first fit, under a name of its own."""
        return self.segment(table, name=f"run {next(NAMES)}", **flags)

    def view(self, view, run):
        return self.frame(f"FROM mined.{view}_history WHERE run_id = {run.run_id}")

    def assign(self, table=None, **flags):
        return assign(self.connection, AssignSettings(table=table, **flags))

    def members(self):
        return dict(self.rows("SELECT id, segment FROM mined.segments"))

    def features(self):
        return self.frame("FROM mined.segment_features").pivot(index="id", columns="feature", values="value")


@pytest.fixture
def shop():
    shop = Shop()
    yield shop
    shop.connection.close()


@pytest.fixture(scope="session")
def shared_shop():
    """One database for the tests that read only their own runs."""
    shop = Shop()
    yield shop
    shop.connection.close()


@pytest.fixture
def people():
    """Makes customers of three planted kinds, with attributes of every type."""

    def make(count=300, seed=0, first_id=0):
        rng = np.random.default_rng(seed)
        kind = rng.choice(3, count, p=[0.5, 0.3, 0.2])
        return pd.DataFrame(
            {
                "id": [f"{number:04}" for number in range(first_id, first_id + count)],
                "age": np.array([25, 45, 70])[kind] + rng.normal(0, 2, count),
                "spend": np.array([50, 5000, 500])[kind] * rng.lognormal(0, 0.15, count),
                "region": np.array(["north", "south", "o'west"])[kind],
                "size": np.array(["S", "L", "M"])[kind],
                "member": kind == 1,
                "kind": kind,
            }
        )

    return make
