"""Statuses, discounts and currencies on the other engines, against the known shop."""

import pyarrow as pa
import pytest
import sqlalchemy as sa

import basket
from tests.engines.test_lines_on_engines import execute, on
from tests.lines.random_shapes import random_shape
from tests.lines.test_random_shapes import is_right


@on("postgres", "streamed", "sqlite", "mariadb", "spark")
@pytest.mark.parametrize("traits", [("price", "order", "flag", "base"), ("amount", "line", "refund rows", "one")])
def test_a_shop_is_read_as_on_duckdb(place, traits):
    shape = random_shape(1, traits)
    frame = shape.tables["sales"].rename(columns=lambda name: name.replace(" ", "_").replace("-", "_"))
    place.put("sales", pa.Table.from_pandas(frame, preserve_index=False))
    assert is_right(shape, place.db.inspect("sales", products="none", orders="none", **place.flags))


@on("mariadb")
@pytest.mark.parametrize(("type_", "noon"), [("TIMESTAMP", "12:00"), ("DATETIME", "03:00")])
def test_magentos_times_do_not_depend_on_the_servers_zone(place, type_, noon):
    script = f"""
        SET time_zone = '+09:00';
        CREATE OR REPLACE TABLE sales (order_id INT, sku TEXT, qty_ordered INT, created_at {type_});
        INSERT INTO sales VALUES (1, 'tea', 1, '2024-03-01 {noon}')"""
    execute(place, script)
    engine = sa.create_engine(place.target, connect_args={"init_command": "SET time_zone = '+09:00'"})
    run = basket.connect(engine, results=place.results).mine("sales", attribute="hour", timezone="Asia/Tokyo")
    assert set(run.view("items").item) == {"tea", "hour=12"}
    with engine.connect() as pooled:
        assert pooled.exec_driver_sql("SELECT @@session.time_zone").scalar() == "+09:00"
    engine.dispose()
