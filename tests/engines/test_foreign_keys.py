import pytest
import sqlalchemy as sa

from basket.db.connect import open_source_database

TABLES = [
    "CREATE TABLE receipts (store INTEGER, number INTEGER, PRIMARY KEY (store, number))",
    "CREATE TABLE till (receipt INT, shop INT, FOREIGN KEY (shop, receipt) REFERENCES receipts (store, number))",
]


@pytest.mark.parametrize("place", ["duck", "postgres", "sqlite", "mariadb"], indirect=True)
def test_declared_keys_are_found(place):
    for statement in TABLES:
        if isinstance(place.target, str):
            url = place.target.replace("postgresql:", "postgresql+psycopg:")
            with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
                connection.exec_driver_sql(statement)
        else:
            place.target.execute(statement)
    with open_source_database(place.target, "read") as database:
        home = database.origin
        (key,) = home.foreign_keys(home.find_table("till"))
        assert (key.columns, key.referred) == (("shop", "receipt"), ("store", "number"))
        assert home.find_table(key.table) == home.find_table("receipts")
        assert home.foreign_keys(home.find_table("receipts")) == []
