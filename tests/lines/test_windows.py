"""A job's window follows the shop's clock, wherever the time of an order stands."""

import duckdb
import pytest

import basket
from basket.db.connect import open_database
from basket.jobs.window import Window
from basket.settings import RunSettings
from tests.lines.shops import sold_lines, three_tables


def items_of_last_day(shop, **reading):
    with open_database(shop.connection, "read") as database:
        span = Window.parse("last 1 day", None).on(reading).span(database, RunSettings(table="sales"))
    shop.mine(where=span.where, **reading)
    return str(span.last_day), set(shop.items())


@pytest.mark.parametrize(
    ("type_", "timezone", "expected"),
    [
        ("TEXT", None, ("2024-03-03", {"noon", "night"})),
        ("TEXT", "Asia/Tokyo", ("2024-03-04", {"noon", "night"})),
        ("TIMESTAMPTZ", "America/New_York", ("2024-03-03", {"noon", "night"})),
        ("TIMESTAMPTZ", None, ("2024-03-04", {"night"})),
    ],
)
def test_days_are_the_shops(shop, type_, timezone, expected):
    shop.connection.execute(
        f"""CREATE TABLE sales (order_id INT, item TEXT, created_at {type_});
        INSERT INTO sales VALUES (1, 'eve', '2024-03-02 23:30:00-05:00'), (2, 'noon', '2024-03-03 12:00:00-05:00'),
            (3, 'night', '2024-03-03 23:30:00-05:00')"""
    )
    assert items_of_last_day(shop, timezone=timezone) == expected


def test_the_time_may_be_in_the_table_of_orders(shop):
    shop.connection.execute(
        """CREATE TABLE sales AS FROM (VALUES (1, 'tea'), (2, 'jam'), (2, 'oil')) AS lines(order_id, item);
        CREATE TABLE orders AS FROM (VALUES (1, DATE '2024-03-01'), (2, DATE '2024-03-02')) AS orders(id, date)"""
    )
    assert items_of_last_day(shop) == ("2024-03-02", {"jam", "oil"})


def test_the_time_may_be_on_an_orders_first_line_alone(shop):
    shop.connection.execute(
        """CREATE TABLE sales (order_id INT, item TEXT, date DATE);
        INSERT INTO sales VALUES (1, 'tea', '2024-03-01'), (1, 'egg', NULL),
            (2, 'jam', '2024-03-02'), (2, 'oil', NULL)"""
    )
    assert items_of_last_day(shop) == ("2024-03-02", {"jam", "oil"})


@pytest.mark.slow
def test_a_job_finds_its_columns_in_all_three_tables(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        for name, frame in three_tables().items():
            connection.from_df(frame).create(name)
    job = tmp_path / "job.toml"
    job.write_text(
        'name = "nightly"\nsource = "shop.duckdb"\ntable = "order_items"\ncustomer = "customer_id"\n'
        'window = "last 30 days"\n[mine]\nlevel = "category"\n'
    )
    basket.run_job(job, dry_run=True)
    basket.run_job(job)
    last = max(line.time for line in sold_lines()).date()
    recent = {line.order for line in sold_lines() if (last - line.time.date()).days < 30}
    counted = basket.connect(tmp_path / "shop.duckdb").sql("SELECT DISTINCT baskets FROM mined.itemsets")
    assert counted.baskets.tolist() == [len(recent)]
