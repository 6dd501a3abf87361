"""Schemas, versions and second steps on each engine. tests/lines/test_join_evidence.py has the cases."""

from datetime import date

import pyarrow as pa
import pytest

from tests.engines.test_lines_on_engines import execute

TABLES = {
    "by_code": {"order_number": [7, 7, 8], "sku": ["T", "J", "T"]},
    "by_key": {"order_number": [7, 7, 8], "product_key": [1, 2, 3]},
    "dim_product": {
        "product_key": [1, 2, 3],
        "sku": ["T", "J", "T"],
        "name": ["Old tea", "Jam", "Tea"],
        "category_id": [2, 2, 1],
        "valid_to": [date(2023, 1, 1), None, None],
        "is_current": [False, True, True],
    },
    "categories": {"id": [1, 2], "name": ["Drinks", "Pantry"]},
    "visits": {"order_number": [7, 8], "customer_id": [1, 2]},
    "customers": {"id": [1, 2], "person": ["ann", "ann"]},
}


@pytest.mark.parametrize("place", ["postgres", "streamed", "sqlite", "mariadb", "spark"], indirect=True)
def test_a_warehouse_is_read_in_its_own_schema(place, request):
    engine = request.node.callspec.params["place"]
    run_sql = place.target.sql if engine == "spark" else lambda statement: execute(place, statement)
    schema = "main" if engine == "sqlite" else "outlet"
    if engine != "sqlite":
        run_sql("CREATE SCHEMA outlet")
        place.put("wares", pa.table({"sku": ["T", "J"], "name": ["Decoy", "Decoy"]}))
    for name, columns in TABLES.items():
        place.put("incoming", pa.table(columns))
        run_sql(f"CREATE TABLE {schema}.{name} {'USING parquet' * (engine == 'spark')} AS SELECT * FROM incoming")
    run_sql("DROP TABLE incoming")
    for lines in ("by_key",) if engine == "spark" else ("by_key", "by_code"):
        run = place.mine(f"{schema}.{lines}", name="run", min_count=1, examine="none", customer="person")
        assert [run.settings[kind].rpartition(".")[2] for kind in ("products", "orders")] == ["dim_product", "visits"]
        items = place.view("items WHERE name = 'run'")
        assert set(zip(items.item, items.label, items["count"], strict=True)) == {("T", "Tea", 2), ("J", "Jam", 1)}
        placed = place.view("item_categories WHERE name = 'run'")
        assert set(zip(placed.item, placed.category, strict=True)) == {("T", "Drinks"), ("J", "Pantry")}
    if engine in ("mariadb", "spark"):  # their servers outlive the test
        run_sql("DROP SCHEMA outlet" + " CASCADE" * (engine == "spark"))
        run_sql("DROP TABLE wares")
