"""Lines with a table of products and a table of orders. The oracle is the join written by hand."""

import pandas as pd
import pytest

from basket import InputError
from tests.lines.shops import BY_HAND, PRODUCTS, three_tables

CATEGORIES = {
    (str(product.id), level, depth, getattr(product, level))
    for product in PRODUCTS.itertuples()
    for depth, level in enumerate(["category", "department"], 1)
}


@pytest.fixture
def warehouse(shop):
    shop.put(**three_tables())
    return shop


def assert_as_by_hand(shop, flags=None, by_hand=None):
    run = shop.mine("order_items", **flags or {})
    expected = shop.mine(None, query=BY_HAND, name="by hand", **by_hand or flags or {})
    assert shop.rules() == shop.rules("by hand") != []
    for figure in ("lines", "left_out", "money"):
        assert run.summary[figure] == pytest.approx(expected.summary[figure])
    return run


def test_both_tables_are_found_and_stored(warehouse, caplog):
    caplog.set_level("INFO", "basket")
    settings = assert_as_by_hand(warehouse).settings
    chosen = [settings[name] for name in ("products", "orders", "customer", "time", "store")]
    assert chosen == ["products", "orders", "customer_id", "created_at", "store"]
    assert '"product_id" = "products"."id" (names agree)' in caplog.text
    assert warehouse.categories() == CATEGORIES


@pytest.mark.parametrize(
    "flags",
    [
        {"where": "channel = 'web' AND department <> 'Home' AND quantity > 1"},
        {"attribute": ["channel", "weekday"]},
        {"item": "category"},
    ],
)
@pytest.mark.slow
def test_flags_can_name_their_columns(warehouse, flags):
    assert_as_by_hand(warehouse, flags)


def test_a_level_is_mined_as_the_join_would_be(warehouse):
    run = assert_as_by_hand(warehouse, {"level": "category"}, {"item": "category"})
    assert (run.settings["item"], run.settings["level"]) == ("product_id", "category")
    assert warehouse.categories() == {(row.category, "department", 1, row.department) for row in PRODUCTS.itertuples()}
    assert len(warehouse.db.baskets(lhs="Baking", rhs="Jam", name="run")) == warehouse.items()["Baking"]


@pytest.mark.slow
def test_carts_of_products_are_read_at_the_runs_level(warehouse):
    warehouse.mine("order_items", level="category", examine=None)
    found = warehouse.db.recommend(table=pd.DataFrame({"order_id": ["new"], "product_id": [16]}), name="run")
    assert found.item.iloc[0] == "Jam"


def test_none_turns_them_off(warehouse):
    run = warehouse.mine("order_items", products="none", orders="none")
    assert (run.settings["customer"], warehouse.categories(), warehouse.items("label")["11"]) == (None, set(), "11")


def test_declared_keys_need_no_usual_names(shop):
    shop.connection.execute(
        """CREATE TABLE stock (ref INT PRIMARY KEY, title TEXT); INSERT INTO stock VALUES (1, 'Tea'), (2, 'Jam');
        CREATE TABLE visits (nr INT PRIMARY KEY, member TEXT); INSERT INTO visits VALUES (1, 'ann');
        CREATE TABLE sales (order_id INT REFERENCES visits (nr), sku INT REFERENCES stock (ref));
        INSERT INTO sales VALUES (1, 1), (1, 2)"""
    )
    run = shop.mine()
    assert (run.settings["customer"], shop.items("label")) == ("member", {"1": "Tea", "2": "Jam"})


@pytest.mark.parametrize("kind", ["products", "orders"])
def test_a_repeated_key_is_refused_by_name_and_never_joined_unasked(warehouse, kind):
    table = three_tables()[kind]
    warehouse.put(**{kind: pd.concat([table, table[2:3]])})
    with pytest.raises(InputError, match=f'several rows whose "id" is "{table.id.iloc[2]}"'):
        warehouse.mine("order_items", **{kind: kind})
    run = warehouse.mine("order_items")
    assert (run.settings[kind], run.summary["lines"]) == (None, len(three_tables()["order_items"]))


def test_unmatched_lines_are_kept_and_counted(warehouse, caplog):
    tables = three_tables()
    warehouse.put(products=PRODUCTS[PRODUCTS.id != 18], orders=tables["orders"][3:])
    run = assert_as_by_hand(warehouse)
    lines = tables["order_items"]
    unmatched = {"products": (lines.product_id == 18).sum(), "orders": (lines.order_id < 1004).sum()}
    assert run.summary["unmatched"] == unmatched
    assert f'{unmatched["products"]} of {len(lines)} lines have no row in "products"' in caplog.text


def test_a_table_that_does_not_cover_the_lines_is_not_taken(warehouse):
    warehouse.put(products=PRODUCTS.assign(id=PRODUCTS.id + 5))
    assert warehouse.mine("order_items").settings["products"] is None
    with pytest.raises(InputError, match='no row whose "id" is the "product_id" of a line'):
        warehouse.mine("order_items", products=PRODUCTS.assign(id=PRODUCTS.id + 50))


def test_frames_with_keys_of_another_type_work_and_are_opened_again(shop):
    tables = three_tables()
    shop.put(order_items=tables["order_items"].astype({"product_id": str}))
    run = shop.mine("order_items", products=PRODUCTS, orders=tables["orders"], level="category")
    assert run.settings["customer"] == "customer_id"
    assert len(shop.db.baskets(lhs="Baking", rhs="Jam", name="run")) == shop.items()["Baking"]


def test_levels_come_from_the_data_and_labels_from_the_narrowest(shop):
    products = [
        {
            "sku": f"A{n}",
            "Farbe": "rgb"[n % 3],
            "Abteilung": f"a{n // 40}",
            "Gruppe": f"g{n // 10}",
            "size": f"{n % 2} L",
        }
        for n in range(120)
    ]
    shop.put(products=pd.DataFrame(products), sales=pd.DataFrame({"order_id": 1, "sku": ["A0", "A51"]}))
    shop.mine()
    assert shop.categories() == {
        ("A0", "Gruppe", 1, "g0"),
        ("A0", "Abteilung", 2, "a0"),
        ("A51", "Gruppe", 1, "g5"),
        ("A51", "Abteilung", 2, "a1"),
    }
    assert shop.items("label") == {"A0": "g0 0 L [A0]", "A51": "g5 1 L [A51]"}


def test_codes_that_are_words_keep_their_names(shop):
    shop.put(
        items=PRODUCTS[["name", "category"]].rename(columns={"name": "item"}),
        sales=pd.DataFrame({"order_id": 1, "item": ["Soap", "Fig jam"]}),
    )
    shop.mine()
    assert shop.items("label") == {"Soap": "Soap", "Fig jam": "Fig jam"}
    assert ("Soap", "category", 1, "Bath") in shop.categories()


def test_the_lines_own_categories_are_stored(warehouse):
    warehouse.mine(None, query=BY_HAND)
    assert warehouse.categories() == CATEGORIES


@pytest.mark.parametrize("columns", [["id", "department", "category"], ["department", "category", "name", "id"]])
@pytest.mark.slow
def test_a_hierarchy_in_another_order_is_sorted_out(warehouse, columns):
    warehouse.mine("order_items", hierarchy=PRODUCTS[["id", "category", "department"]], name="in order")
    warehouse.mine("order_items", hierarchy=PRODUCTS[columns], products="none")
    assert [rule[:2] + rule[4:] for rule in warehouse.rules()] == [
        rule[:2] + rule[4:] for rule in warehouse.rules("in order")
    ]
    assert warehouse.categories() == CATEGORIES


@pytest.mark.slow
def test_segments_use_the_same_tables(warehouse):
    warehouse.db.segment("order_items", k=2, name="joined")
    warehouse.db.segment(query=BY_HAND, k=2, name="by hand")
    found, expected = (
        warehouse.rows(
            f"SELECT id, feature, round(value, 6) FROM mined.segment_features WHERE name = '{name}' ORDER BY ALL"
        )
        for name in ("joined", "by hand")
    )
    assert found == expected
    assert "share of Tea" in {feature for _, feature, _ in found}


@pytest.mark.slow
def test_a_refresh_sees_a_renamed_product(warehouse):
    warehouse.mine("order_items", refresh=True)
    warehouse.connection.execute("UPDATE products SET name = 'Sencha' WHERE id = 11")
    warehouse.mine("order_items", refresh=True)
    assert warehouse.items("label")["11"] == "Sencha"
    warehouse.connection.execute("UPDATE products SET category = 'Herbs' WHERE id = 11")
    warehouse.mine("order_items", refresh=True)
    assert ("11", "category", 1, "Herbs") in warehouse.categories()


@pytest.mark.slow
def test_the_demo_in_three_tables_is_the_demo_in_one(shop):
    from basket.db.connect import open_database
    from basket.demo.shop import create_demo_shop

    with open_database(shop.connection, "write") as database:
        create_demo_shop(database)
    shop.mine("demo_order_lines", min_count=50, attribute="channel")
    shop.mine("demo_sales", min_count=50, attribute="channel", name="one")
    assert shop.rules() == shop.rules("one") != []


@pytest.mark.slow
def test_groups_and_evaluation_use_the_same_tables(warehouse):
    warehouse.mine("order_items", by="channel", level="category", min_count=5)
    assert warehouse.rows("SELECT DISTINCT group_name FROM mined.group_rules ORDER BY ALL") == [("till",), ("web",)]
    found = warehouse.db.evaluate(name="run")
    expected = warehouse.db.evaluate(query=BY_HAND, item="category", min_count=5, max_length=2, name="by hand")
    assert found.settings["time"] == "created_at"
    for figure in ("baskets", "test_baskets", "rules"):
        assert found.summary[figure] == expected.summary[figure]
