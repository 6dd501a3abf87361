"""Statuses, discounts and currencies on the other engines, against the known shop."""

import pyarrow as pa
import pytest

from tests.engines.test_lines_on_engines import execute, on
from tests.lines.random_shapes import random_shape
from tests.lines.test_random_shapes import is_right


def shapes_with(*traits):
    return next(
        shape
        for shape in map(random_shape, range(5_000))
        if shape.language == "en" and {*traits, "flat"} <= {*shape.traits}
    )


@on("postgres", "streamed", "sqlite", "mariadb", "spark")
@pytest.mark.parametrize("traits", [("order", "flag", "base"), ("amount", "line", "refund rows"), ("share", "date")])
def test_a_shop_is_read_as_on_duckdb(place, traits):
    shape = shapes_with(*traits)
    frame = shape.tables["sales"].rename(columns=lambda name: name.replace(" ", "_").replace("-", "_"))
    place.put("sales", pa.Table.from_pandas(frame, preserve_index=False))
    assert is_right(shape, place.db.inspect("sales", products="none", orders="none", **place.flags))


@on("mariadb")
@pytest.mark.parametrize(("type_", "noon"), [("TIMESTAMP", "12:00"), ("DATETIME", "03:00")])
def test_magentos_times_do_not_depend_on_the_servers_zone(place, type_, noon):
    script = f"""
        SET time_zone = '+09:00';
        CREATE OR REPLACE TABLE sales (order_id INT, sku TEXT, qty_ordered INT, created_at {type_});
        INSERT INTO sales VALUES (1, 'tea', 1, '2024-03-01 {noon}');
        SET GLOBAL time_zone = '+09:00'"""
    execute(place, script)
    try:
        place.mine(attribute="hour", timezone="Asia/Tokyo", min_count=1, examine="none")
    finally:
        execute(place, "SET GLOBAL time_zone = 'SYSTEM'")
    assert set(place.view("items").item) == {"tea", "hour=12"}
