"""A job stops when tonight's reading has lost what the last run had."""

import pytest

WAREHOUSE = """
    CREATE TABLE orders AS SELECT DISTINCT order_id, customer_id, order_time, 'paid' AS status, FALSE AS is_test,
        0.37 * (order_id % 5) AS discount_amount FROM sales;
    ALTER TABLE sales DROP customer_id;
    ALTER TABLE sales DROP order_time
"""
STEP = '[mine]\nexamine = "none"\n'


@pytest.mark.parametrize(
    ("fault", "step", "message"),
    [
        ("INSERT INTO orders FROM orders LIMIT 1", STEP, 'joined the orders in "orders"'),
        ("UPDATE sales SET price = NULL", STEP, 'had the money in "price"'),
        pytest.param(
            "UPDATE sales SET price = NULL",
            STEP + 'price = "price"\n',
            "money was known on 100%",
            marks=pytest.mark.slow,
        ),
        pytest.param("UPDATE orders SET status = NULL", STEP, "status was known on 100%", marks=pytest.mark.slow),
        pytest.param("ALTER TABLE orders DROP is_test", STEP, 'a status in "is_test"', marks=pytest.mark.slow),
        pytest.param("UPDATE orders SET discount_amount = NULL", STEP, "discount was known", marks=pytest.mark.slow),
        pytest.param("ALTER TABLE orders RENAME customer_id TO who", STEP, "had the customer", marks=pytest.mark.slow),
    ],
)
def test_a_lost_role_or_join_replaces_nothing(folder, fault, step, message):
    folder.sql(WAREHOUSE)
    folder.write(step)
    folder.run()
    folder.sql(fault)
    folder.run(status=2)
    assert message in folder.err
    assert folder.sql("SELECT DISTINCT run_id FROM mined.items") == [(1,)]
    folder.run("--accept-shrink")


@pytest.mark.slow
@pytest.mark.parametrize("key", ["customer", "orders", "price"])
def test_what_the_job_turns_off_is_not_lost(folder, key):
    folder.sql(WAREHOUSE)
    folder.write(STEP)
    folder.run()
    folder.write(f'{STEP}{key} = "none"\n')
    assert folder.run()["steps"][0]["summary"]["baskets"] == 310
