"""What is particular to MariaDB and MySQL."""

import sqlalchemy as sa


def test_binary_codes_are_text_and_packed_ids_hexadecimal(mariadb):
    with sa.create_engine(mariadb.target, poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql("CREATE OR REPLACE TABLE sales (order_id BINARY(2), sku VARBINARY(20))")
        connection.exec_driver_sql("INSERT INTO sales VALUES (x'ff01', 'Café'), (x'ff01', 'tea'), (x'ff02', 'TEA')")
    mariadb.mine(min_count=1, examine="none")
    assert set(mariadb.view("items").item) == {"Café", "tea", "TEA"}
    assert list(mariadb.db.baskets(mariadb.view("rules").rule_id[0]).order_id) == ["ff01"]
