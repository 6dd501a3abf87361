"""A report names no customer, whatever the column is called."""

import duckdb
import pytest

import basket
from basket.report.privacy import may_quote
from tests.report.reading import all_text_of, write_report


@pytest.fixture(scope="module")
def connection():
    """`contact` and `x7` are each customer's own. `firm` is shared, but for one customer, who is unlike the rest."""
    connection = duckdb.connect()
    connection.execute(
        """CREATE TABLE people AS
        SELECT n AS id, 'who-' || n || '@example.org' AS contact, 'who-' || n AS x7, n % 2 * 50 + n % 7 AS age,
            CASE WHEN n = 0 THEN 'who-alone' ELSE 'firm ' || n % 2 END AS firm, CASE WHEN n = 0 THEN 9 ELSE 0 END AS odd
        FROM range(180) AS person(n);
        CREATE TABLE sales AS
        SELECT n AS order_id, id AS customer_id, 's' || (n % 3 + line) AS sku, 1.0 + id AS price, contact, x7,
            DATE '2024-01-01' + CAST(n AS INTEGER) AS order_date,
            'till ' || CASE WHEN n < 60 THEN 100 + n ELSE n % 41 END AS till
        FROM range(400) AS baskets(n), range(2) AS lines(line), people WHERE id = n % 20"""
    )
    return connection


def test_segments_of_a_table(connection, tmp_path):
    db = basket.connect(connection)
    features = "contact,x7,age,firm,odd"
    for k in (3, 2):  # the second report also has the first run's labels, among the moves
        db.segment("people", id="id", name="people", features=features, k=k, scale="zscore", where="x7 <> 'who-9'")
        text = all_text_of(write_report(connection, tmp_path, name="people"))
        assert "who-" not in text and "firm = firm 1" in text
    assert "who-" in " ".join(db.sql("SELECT label FROM mined.segment_profiles_history").label)
    assert "who-" in all_text_of(write_report(connection, tmp_path, name="people", customer_ids=True))


def test_segments_by_a_category_that_is_the_customer(connection, tmp_path):
    db = basket.connect(connection)
    db.segment("sales", name="shares", category="x7", k=8)
    assert "who-" in all_text_of(write_report(connection, tmp_path, name="shares", customer_ids=True))
    assert "who-" not in all_text_of(write_report(connection, tmp_path, name="shares"))


@pytest.mark.parametrize(
    "flags",
    [{"attribute": "x7"}, {"attribute": "contact", "customer": "none"}, {"item": "contact"}, {"label": "contact"}],
    ids=str,
)
def test_customers_as_items_are_refused(connection, tmp_path, flags):
    basket.connect(connection).mine("sales", name="items", min_count=5, examine="none", **flags)
    with pytest.raises(basket.InputError, match="could name customers"):
        write_report(connection, tmp_path, name="items")


@pytest.mark.parametrize(("column", "is_refused"), [("Billing Name", True), ("buyer", True), ("customer_type", False)])
def test_without_customers_the_name_of_an_attribute_decides(connection, tmp_path, column, is_refused):
    query = f'SELECT order_id, sku, x7 AS "{column}" FROM sales'
    basket.connect(connection).mine(query=query, name="unknown", min_count=5, examine="none", attribute=column)
    if is_refused:
        with pytest.raises(basket.InputError, match="could name customers"):
            write_report(connection, tmp_path, name="unknown")
    else:
        assert "who-3" in all_text_of(write_report(connection, tmp_path, name="unknown"))


def test_an_attribute_that_customers_share_is_shown(connection, tmp_path):
    """Most tills have seen one customer, but on few of the lines."""
    basket.connect(connection).mine("sales", name="tills", min_count=5, examine="none", attribute="till")
    assert "till 40" in all_text_of(write_report(connection, tmp_path, name="tills"))


def test_which_conditions_are_quoted():
    for plain in ("qty > 0 AND NOT is_staff2", """CAST("sold at" AS DATE) >= TIMESTAMP '2024-01-31 00:00:00'"""):
        assert may_quote(plain)
    for telling in ("x <> 'ann'", "x <> 17850", "x = $$ann$$", "x > 0 -- not Ann", 'x IN ("Ann")', "x = 0.5"):
        assert not may_quote(telling)
