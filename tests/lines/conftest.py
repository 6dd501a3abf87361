import duckdb
import pytest

import basket


class Shop:
    """One database for all tests, as a results schema takes long to make."""

    def __init__(self):
        self.connection = duckdb.connect()
        self.db = basket.connect(self.connection)

    def put(self, **frames):
        for name, frame in frames.items():
            self.connection.execute(f"DROP TABLE IF EXISTS {name}")
            self.connection.from_df(frame.reset_index(drop=True)).create(name)

    def rows(self, query):
        return self.connection.execute(query).fetchall()

    def mine(self, table="sales", **flags):
        return self.db.mine(table, **{"name": "run", "examine": "none", "min_count": 1, "max_length": 2, **flags})

    def items(self, *columns):
        found = self.rows(f"SELECT item, {', '.join(columns or ['count'])} FROM mined.items WHERE name = 'run'")
        return {item: rest[0] if len(rest) == 1 else tuple(rest) for item, *rest in found}

    def rules(self, name="run"):
        columns = "lhs, rhs, lhs_labels, rhs_labels, count, lhs_count, rhs_count, baskets"
        return self.rows(f"SELECT {columns} FROM mined.rules WHERE name = '{name}' ORDER BY ALL")

    def categories(self):
        return set(self.rows("SELECT item, level, depth, category FROM mined.item_categories WHERE name = 'run'"))


@pytest.fixture(scope="session")
def one_shop():
    return Shop()


@pytest.fixture
def shop(one_shop):
    for (table,) in one_shop.rows(
        "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main' "
        "ORDER BY contains(sql, 'REFERENCES') DESC, table_oid DESC"
    ):
        one_shop.connection.execute(f'DROP TABLE "{table}"')
    return one_shop
