"""Which tables are joined, on which keys, and what the user is told."""

import shlex
from itertools import pairwise

import duckdb
import pandas as pd
import pytest

import basket
from basket import InputError
from basket.db.connect import open_database
from basket.lines.settings import BasketSettings
from basket.lines.source import open_source

SALES = "sales AS SELECT n // 2 + 1 AS order_id, n % 10 + 1 AS product_id FROM range(800) t(n)"
PRODUCTS = "products AS SELECT n AS id, 'Thing ' || n AS name FROM range(1, 11) t(n)"


def database_of(*tables):
    connection = duckdb.connect()
    for table in tables:
        connection.execute(table if table.startswith(("CREATE", "INSERT")) else f"CREATE TABLE {table}")
    return connection


def read(*tables, table="sales", **flags):
    with open_database(database_of(*tables), "write") as database:
        return open_source(database, BasketSettings(table=table, **flags))


def joins(source):
    return {(join.named, *(column.name for pair in join.own_keys for column in pair)) for join in source.joins}


def serial(shape):
    """A table of 20 rows. Its ids are serial, and its other columns text."""
    name, columns = shape.rstrip(")").split("(")
    ids = ("id", "ID", "Id", "key", "Key")
    values = (f'{"n" if c.endswith(ids) else f"{c!r} || n"} AS "{c}"' for c in columns.split(", "))
    return f'"{name}" AS SELECT {", ".join(values)} FROM range(1, 21) t(n)'


def mine(connection, table="sales", **flags):
    db = basket.connect(connection)
    return db, db.mine(table, name="run", examine="none", min_count=1, max_length=2, **flags)


SCHEMAS = {
    "rails": (
        [
            "order_items(id, order_id, product_id)",
            "orders(id, customer_id, status)",
            "products(id, name, category_id)",
            "categories(id, name)",
            "customers(id, email)",
            "cart_items(id, cart_id, product_id)",
        ],
        "orders order_id id, products product_id id, categories category_id id, customers customer_id id",
    ),
    "northwind": (
        [
            "Order Details(OrderID, ProductID)",
            "Orders(OrderID, CustomerID, EmployeeID)",
            "Products(ProductID, ProductName, SupplierID, CategoryID)",
            "Categories(CategoryID, CategoryName, Description)",
            "Customers(CustomerID, CompanyName)",
            "Suppliers(SupplierID, CompanyName)",
        ],
        "Orders OrderID OrderID, Products ProductID ProductID, Categories CategoryID CategoryID, "
        "Customers CustomerID CustomerID",
    ),
    "olist": (
        [
            "olist_order_items_dataset(order_id, order_item_id, product_id, seller_id)",
            "olist_orders_dataset(order_id, customer_id, order_status)",
            "olist_products_dataset(product_id, product_category_name)",
            "olist_customers_dataset(customer_id, customer_unique_id)",
            "olist_order_payments_dataset(order_id, payment_type)",
            "olist_order_reviews_dataset(review_id, order_id, review_comment_title)",
            "product_category_name_translation(product_category_name, product_category_name_english)",
        ],
        "olist_orders_dataset order_id order_id, olist_products_dataset product_id product_id, "
        "olist_customers_dataset customer_id customer_id",
    ),
    "instacart": (
        [
            "order_products__prior(order_id, product_id)",
            "order_products__train(order_id, product_id, reordered)",
            "orders(order_id, user_id)",
            "products(product_id, product_name, aisle_id, department_id)",
            "aisles(aisle_id, aisle)",
            "departments(department_id, department)",
        ],
        "orders order_id order_id, products product_id product_id, aisles aisle_id aisle_id, "
        "departments department_id department_id",
    ),
    "adventureworks": (
        [
            "SalesOrderDetail(SalesOrderID, SalesOrderDetailID, ProductID)",
            "SalesOrderHeader(SalesOrderID, SalesOrderNumber, PurchaseOrderNumber, CustomerID)",
            "PurchaseOrderHeader(PurchaseOrderID, VendorID)",
            "Product(ProductID, Name, ProductNumber, ProductSubcategoryID, ProductModelID)",
            "ProductInventory(ProductID, Shelf)",
            "ProductSubcategory(ProductSubcategoryID, ProductCategoryID, Name)",
            "ProductCategory(ProductCategoryID, Name)",
            "Customer(CustomerID, PersonID)",
        ],
        "SalesOrderHeader SalesOrderID SalesOrderID, Product ProductID ProductID, Customer CustomerID CustomerID, "
        "ProductSubcategory ProductSubcategoryID ProductSubcategoryID, "
        "ProductCategory ProductCategoryID ProductCategoryID",
    ),
    "prestashop": (
        ["ps_order_detail(id_order, product_id)", "ps_orders(id_order, reference)"],
        "ps_orders id_order id_order",
    ),
    "restaurant": (
        ["order_details(order_details_id, order_id, item_id)", "menu_items(menu_item_id, item_name, category)"],
        "menu_items item_id menu_item_id",
    ),
    "wine shop": (
        ["sales(order_id, sku)", "wines(sku, name)", "wine_reviews(sku, title)", "shelves(sku, place)"],
        "wines sku sku",
    ),
    "two shops": (
        ["eu_sales(order_id, product_id)", "eu_products(id, name)", "products(id, name)", "us_products(id, name)"],
        "eu_products product_id id",
    ),
    "a platform's tables": (
        [
            "order_lines(order_id, product_id, customer_id)",
            "shopify_orders(id, customer_id, status)",
            "shopify_products(id, title, price)",
        ],
        "shopify_orders order_id id, shopify_products product_id id",
    ),
    "a status alone": (
        ["sales(order_id, sku, customer_id)", "order_status(order_id, status)", "shipments(order_id, status)"],
        "order_status order_id order_id",
    ),
    "orders that count their items": (
        ["sales(order_id, sku)", "orders(order_id, items, currency)"],
        "orders order_id order_id",
    ),
    "thelook": (
        [
            "order_items(id, order_id, product_id, inventory_item_id)",
            "products(id, name, sku)",
            "inventory_items(id, product_id, product_name)",
        ],
        "products product_id id",
    ),
    "two kinds of order": (
        ["sales_order_lines(order_id, sku)", "orders(id, status)", "sales_orders(id, status)"],
        "sales_orders order_id id",
    ),
    "a column named like its table": (["sales(order_id, sku)", "dishes(sku, dish)"], "dishes sku sku"),
    "helpdesk and blog": (["sales(order_id, product_id)", "tickets(id, user_id)", "articles(id, title)"], ""),
    "homonyms": (
        ["sales(ticket_id, article_id)", "tickets(id, user_id, subject)", "articles(id, title, author_id)"],
        "",
    ),
    "payments": (["sales(order_id, product_id)", "transactions(id, order_id, status)"], ""),
}


@pytest.mark.parametrize("schema", SCHEMAS)
def test_well_known_schemas_need_no_flag(schema, caplog):
    shapes, expected = SCHEMAS[schema]
    tables, lines = list(map(serial, shapes)), shapes[0].split("(")[0]
    source = read(*tables, table=lines)
    assert joins(source) == {tuple(join.split()) for join in expected.split(", ") if join}
    assert caplog.text == ""
    assert joins(read(*tables, table=lines, **source.join_flags())) == joins(source)


def test_tables_that_were_passed_over_are_listed_with_the_reason():
    source = read(*map(serial, SCHEMAS["helpdesk and blog"][0]))
    assert {(t.table, t.kind, "serial numbers" in t.reason) for t in source.passed_over} == {
        ("tickets", "orders", True),
        ("articles", "products", True),
    }


def test_orders_of_another_sort_are_named_and_not_joined(caplog):
    assert read(serial("sales(order_id, sku)"), serial("service_orders(id, customer_id, status)")).joins == ()
    assert "--join order_id=service_orders.id" in caplog.text


def test_a_table_in_another_language_is_named_after_its_key():
    tables = map(serial, ["sales(bestellung_id, sku)", "bestellungen(id, datum)"])
    assert joins(read(*tables, basket="bestellung_id")) == {("bestellungen", "bestellung_id", "id")}


def test_codes_that_cannot_match_by_chance_are_evidence():
    source = read(
        "sales AS SELECT n // 2 AS order_id, 'TEA-' || n % 5 AS product_id FROM range(20) t(n)",
        "articles AS SELECT n AS id, 'TEA-' || n AS code, 'Tea ' || n AS title FROM range(5) t(n)",
    )
    assert source.joins[0].description == '"product_id" = "articles"."code" (codes agree)'


def test_one_high_id_does_not_make_serial_ids_into_codes():
    assert read(SALES, "articles AS SELECT n AS id, 'Post' AS title FROM unnest(range(11) || [99999]) t(n)").joins == ()


def test_other_order_lines_are_no_table_of_orders(caplog):
    source = read(SALES, "orders AS SELECT row_number() OVER () AS id, *, 1 AS quantity FROM sales")
    assert (source.joins, source.passed_over[0].reason, caplog.text) == ((), "it holds order lines", "")


def test_numbers_and_codes_are_not_taken_for_ids():
    source = read(
        "sales AS SELECT n // 2 + 1001 AS order_number, n % 10 + 1 AS sku FROM range(800) t(n)",
        "orders AS SELECT n AS id, n + 1000 AS number, n % 7 AS customer_id FROM range(1, 2000) t(n)",
        "products AS SELECT n AS id, 11 - n AS product_code, 'Thing ' || n AS name FROM range(1, 11) t(n)",
    )
    assert joins(source) == {("orders", "order_number", "number"), ("products", "sku", "product_code")}


@pytest.mark.parametrize(
    ("lines", "other", "answers"),
    [
        ("order_id", ["orders AS SELECT n AS id, 401 - n AS order_id, 1 AS store FROM range(1, 401) t(n)"], 2),
        ("order_id", ["orders AS SELECT n AS id, n + 50 AS number FROM range(-49, 391) t(n)"], 2),
        ("order_number", ["orders AS SELECT n AS id, 1 AS store FROM range(5000) t(n)"], 1),
        ("order_id", [f"{t} AS SELECT n AS id, 1 AS store FROM range(401) t(n)" for t in ("orders", "fct_order")], 2),
    ],
)
def test_the_run_asks_and_each_answer_works(lines, other, answers):
    tables = [SALES.replace("order_id", lines), *other]
    with pytest.raises(InputError, match="or pass --orders none") as asked:
        read(*tables)
    words = shlex.split(str(asked.value).partition("Pass ")[2].replace(";", ""))
    given = [answer for flag, answer in pairwise(words) if flag == "--join"]
    assert len(given) == answers
    for answer in given:
        assert joins(read(*tables, join=answer)) == {
            (*answer.split("=")[1].split(".")[:1], lines, answer.split(".")[1])
        }


def test_keys_that_are_equal_are_no_question():
    assert read(SALES, PRODUCTS.replace("n AS id", "n AS id, n AS product_id")).joined("products")


def test_an_answer_is_stored_and_repeated():
    connection = database_of(SALES, PRODUCTS.replace("n AS id", "n AS id, 11 - n AS product_id"))
    db, run = mine(connection, join="product_id=products.product_id")
    assert run.settings["join"] == ["product_id=products.product_id"]
    assert connection.sql("SELECT label FROM mined.items WHERE item = '1'").fetchall() == [("Thing 10",)]
    assert len(db.baskets(lhs="1", rhs="2", name="run")) == 80


@pytest.mark.parametrize(
    ("join", "message"),
    [
        ("product_id", "is not COLUMN=TABLE.KEY"),
        ("product_id=prodcts.id", 'Did you mean "products"'),
        ("product_id=products.idd", 'Did you mean "id"'),
        ("prodct_id=products.id", 'Did you mean "product_id"'),
        ("store_id=main.products.id", "leads to no products"),
        ("products.shelf=main.sales.order_id", 'no column "products.shelf"'),
    ],
)
def test_a_faulty_join_is_explained(join, message):
    with pytest.raises(InputError, match=message):
        read(SALES.replace(" FROM", ", 1 AS store_id FROM"), PRODUCTS, join=join)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("range(1, 4) t(n)", 'its "id" lacks the "product_id" of 560 of 800 lines'),
        ("range(101, 111) t(n)", "800 of 800 lines"),
        ("range(1, 11) t(n), range(2)", 'it has several rows whose "id" is "1"'),
    ],
)
def test_a_table_that_cannot_be_used_is_named(rows, reason, caplog):
    source = read(SALES, PRODUCTS.replace("range(1, 11) t(n)", rows))
    assert source.joins == ()
    assert reason in source.passed_over[0].reason
    assert 'Table "products" is not joined' in caplog.text


def test_a_staging_table_does_not_stand_in_for_a_faulty_one():
    assert read(SALES, PRODUCTS + ", range(2)", "stg_" + PRODUCTS).joins == ()
    assert joins(read(SALES, "stg_" + PRODUCTS)) == {("stg_products", "product_id", "id")}


def test_only_the_schema_of_the_lines_is_searched():
    tables = ["CREATE SCHEMA shop", "shop." + SALES, PRODUCTS]
    assert read(*tables, table="shop.sales").joins == ()
    assert read(*tables, "shop." + PRODUCTS, table="shop.sales").joins[0].named == "shop.products"


def test_a_foreign_key_is_followed_through_a_table_between():
    source = read(
        "stock (ref INT PRIMARY KEY, title TEXT)",
        "offers (offer INT, thing INT REFERENCES stock (ref), PRIMARY KEY (offer, thing))",
        "sales (order_id INT, offer INT, sku INT, FOREIGN KEY (offer, sku) REFERENCES offers (offer, thing))",
    )
    assert source.joins[0].description == '"sku" = "stock"."ref" (foreign key)'


def test_hundreds_of_other_tables_cost_no_more_statements():
    def statements(others):
        tables = [f"t{n} (id INT, product_id INT, note TEXT)" for n in range(others)]
        with open_database(database_of(SALES, *tables), "write") as database:
            open_source(database, BasketSettings(table="sales"))
            return len(database.statements)

    assert statements(300) == statements(1)


VERSIONS = """dim_product AS FROM (VALUES
    (1, '2', 'Old tea', 'Herbs', 1, DATE '2020-01-01', DATE '2023-01-01'),
    (2, '1', 'Jam', 'Pantry', 5, DATE '2020-01-01', NULL),
    (3, '2', 'Tea', 'Drinks', 2, DATE '2023-01-01', NULL)
) t(product_key, sku, name, category, price, valid_from, valid_to)"""


@pytest.mark.parametrize(
    ("lines", "revenue"),
    [("(1, '2'), (1, '1'), (2, '2')) t(order_id, sku)", 9), ("(1, 1), (1, 2), (2, 3)) t(order_id, product_key)", 8)],
)
def test_the_versions_of_a_product_are_one_item(shop, lines, revenue):
    stale = "stg_products AS SELECT product_key, sku, 'Stale' AS name FROM dim_product WHERE product_key < 3"
    for table in (VERSIONS, stale, f"sales AS FROM (VALUES {lines}"):
        shop.connection.execute(f"CREATE TABLE {table}")
    summary = shop.mine().summary
    assert (summary["lines"], summary["money"]["revenue"]) == (3, revenue)
    assert shop.items("label", "count") == {"2": ("Tea", 2), "1": ("Jam", 1)}
    assert shop.categories() == {("2", "category", 1, "Drinks"), ("1", "category", 1, "Pantry")}
    assert len(shop.db.baskets(lhs="1", rhs="2", name="run")) == 1


def test_a_version_that_the_table_lacks_is_an_item_of_its_own(shop):
    shop.connection.execute(f"CREATE TABLE {VERSIONS.replace(repr('1'), repr('9'))}")
    shop.connection.execute("CREATE TABLE sales AS FROM (VALUES (1, 2), (1, 9)) t(order_id, product_key)")
    shop.mine(join="product_key=dim_product.product_key")
    assert shop.items() == {"9": 1, "product_key=9": 1}


def test_variants_that_are_sold_side_by_side_are_not_versions():
    variants = VERSIONS.replace("DATE '2023-01-01'),", "NULL),")
    source = read(variants, "sales AS SELECT 1 AS order_id, 1 AS product_key")
    assert source.joins[0].product_code is None
    assert read(variants, "sales AS SELECT 1 AS order_id, '2' AS sku").joins == ()


SNOWFLAKE = [
    SALES,
    "products AS SELECT n AS id, 'Thing ' || n AS name, (n + 1) // 2 AS subcategory_id FROM range(1, 11) t(n)",
    "subcategories AS SELECT n AS id, 'Shelf ' || n AS name, n % 2 AS category_id FROM range(1, 6) t(n)",
    "categories AS FROM (VALUES (0, 'Even'), (1, 'Odd')) t(id, name)",
    "orders AS SELECT n AS order_id, 'c' || n AS customer_id FROM range(1, 401) t(n)",
    "customers AS SELECT 'c' || n AS customer_id, 'p' || n % 30 AS customer_unique_id FROM range(1, 401) t(n)",
]


@pytest.fixture
def snowflake(shop):
    for table in SNOWFLAKE:
        shop.connection.execute(f"CREATE TABLE {table}")
    return shop


def test_categories_have_their_names(snowflake):
    snowflake.mine()
    assert {row for row in snowflake.categories() if row[0] == "3"} == {
        ("3", "subcategory", 1, "Shelf 2"),
        ("3", "category", 2, "Even"),
    }
    snowflake.mine(level="subcategories.name", where="category = 'Even'")
    assert snowflake.items() == {"Shelf 2": 80, "Shelf 4": 80}


@pytest.mark.slow
def test_carts_with_other_column_names_reach_the_categories(snowflake):
    snowflake.connection.execute("INSERT INTO sales SELECT order_id, 7 FROM sales WHERE product_id = 3")
    snowflake.mine(level="subcategory", examine=None)
    found = snowflake.db.recommend(table=pd.DataFrame({"cart_id": ["new"], "item": [3]}), name="run")
    assert found.item.iloc[0] == "Shelf 4"


def test_the_customer_may_be_a_column_of_the_customers(snowflake):
    run = snowflake.mine(customer="customer_unique_id", where="customer_unique_id = 'p1'")
    assert (run.settings["customer"], run.summary["baskets"]) == ("customer_unique_id", 14)


def test_none_leaves_out_categories_and_customers():
    source = read(*SNOWFLAKE, join="none")
    assert [join.kind for join in source.joins] == ["products", "orders"]
    assert joins(read(*SNOWFLAKE, **source.join_flags())) == joins(source)


def test_a_pizzas_category_is_that_of_its_type(shop):
    shop.connection.execute(
        """CREATE TABLE sales AS FROM (VALUES (1, 'bbq_s'), (1, 'veg_l')) t(order_id, pizza_id);
        CREATE TABLE pizzas AS SELECT t || '_' || s AS pizza_id, t AS pizza_type_id, s AS size
        FROM unnest(['bbq', 'thai', 'veg']) a(t), unnest(['s', 'l']) b(s);
        CREATE TABLE pizza_types AS FROM (VALUES ('bbq', 'Barbecue', 'Chicken'), ('thai', 'Thai', 'Chicken'),
            ('veg', 'Garden', 'Veggie')) t(pizza_type_id, name, category)"""
    )
    shop.mine(item="pizza_id")
    assert {row[1:] for row in shop.categories() if row[0] == "bbq_s"} == {
        ("pizza_type", 1, "Barbecue"),
        ("category", 2, "Chicken"),
    }


@pytest.mark.parametrize("column", ["customer_category", "Category of Guest", "category"])
def test_a_category_of_the_buyer_is_not_the_products(shop, column):
    shop.connection.execute(
        f"""CREATE TABLE sales AS SELECT n // 2 AS order_id, hash(n) % 4 AS sku, 'D' || sku % 2 AS department,
        CASE WHEN order_id % 9 = 0 THEN 'trade' ELSE 'retail' END AS "{column}" FROM range(400) t(n)"""
    )
    shop.mine()
    assert {level for _, level, _, _ in shop.categories()} == {"department"}
