import duckdb
import pytest

from basket.db.connect import open_database
from basket.demo.shop import create_demo_shop
from basket.errors import InputError
from basket.lines.lines import open_lines
from basket.lines.settings import LineSettings
from basket.lines.source import open_source


def create(connection, **flags):
    with open_database(connection, "write") as database:
        return create_demo_shop(database, **flags)


def sales(connection):
    return connection.sql("FROM demo_sales").fetchall()


@pytest.fixture(scope="module")
def shop():
    connection = duckdb.connect()
    create(connection)
    return connection


def test_the_seed_decides_the_rows(shop):
    other = duckdb.connect()
    create(other, seed=2)
    assert sales(other) != sales(shop)
    made = create(other)
    assert sales(other) == sales(shop)
    assert made.lines == len(sales(shop))


def test_all_tables_say_that_they_are_synthetic(shop):
    comments = shop.sql("SELECT comment FROM duckdb_tables()").fetchall()
    assert [comment.startswith("Synthetic") for (comment,) in comments] == [True] * 4


def test_every_role_is_found_by_its_name(shop):
    settings = LineSettings(table="demo_sales")
    with open_database(shop, "read") as database:
        optional = ["label", "quantity", "price", "customer", "time"]
        roles = open_lines(database, open_source(database, settings), settings, optional=optional).roles
    assert list(roles.stored()) == ["basket", "item", *optional, "products", "join"]


@pytest.mark.parametrize(
    "rows",
    [
        "FROM demo_sales WHERE quantity < 0",
        "FROM demo_sales WHERE customer_id IS NULL",
        "SELECT 1 FROM demo_sales GROUP BY order_id, sku HAVING count(*) > 1",
    ],
)
def test_it_has_the_flaws_of_real_lines(shop, rows):
    assert 0 < len(shop.sql(rows).fetchall()) < 0.1 * len(sales(shop))


def test_returns_have_their_own_invoices(shop):
    mixed = "SELECT 1 FROM demo_sales GROUP BY order_id HAVING min(quantity) < 0 AND max(quantity) > 0"
    assert shop.sql(mixed).fetchall() == []


def test_planted_pairs_stand_out(shop):
    baskets = [set(row[0]) for row in shop.sql("SELECT list(description) FROM demo_sales GROUP BY order_id").fetchall()]

    def share(*items):
        return sum(basket.issuperset(items) for basket in baskets) / len(baskets)

    assert share("Gin", "Tonic water") > 4 * share("Gin") * share("Tonic water")


@pytest.mark.parametrize("kind", ["TABLE", "VIEW"])
def test_a_table_of_the_user_is_kept(kind):
    connection = duckdb.connect()
    connection.execute(f"CREATE {kind} Demo_Sales AS SELECT 1 AS mine")
    with pytest.raises(InputError, match="Demo_Sales"):
        create(connection)
    assert sales(connection) == [(1,)]
    assert connection.sql("SHOW TABLES").fetchall() == [("Demo_Sales",)]


def test_rows_added_to_a_demo_table_are_kept():
    connection = duckdb.connect()
    made = create(connection)
    connection.execute("INSERT INTO demo_sales (order_id) VALUES ('mine')")
    with pytest.raises(InputError, match="did not make"):
        create(connection)
    assert len(sales(connection)) == made.lines + 1
