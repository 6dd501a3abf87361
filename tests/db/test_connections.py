"""What `basket.connect` takes, and where results go."""

import hashlib

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sqlalchemy

import basket
from tests.mining.oracle import found_itemsets, frequent, shop

DATA = ["AB", "AB", "AC"]
SETTINGS = "SELECT name, value FROM duckdb_settings() ORDER BY name"


@pytest.fixture
def path(tmp_path):
    # A file named like the results schema makes unqualified names ambiguous.
    file = tmp_path / "mined.duckdb"
    shop(DATA, file).close()
    return file


@pytest.mark.parametrize("spell", [lambda path: path, str, "duckdb:///{}".format])
def test_paths_and_urls(path, spell):
    db = basket.connect(spell(path))
    db.mine("sales", min_count=2)
    assert db.rules(all=True, sort="confidence")[["lhs", "rhs"]].values.tolist() == [[["B"], ["A"]], [["A"], ["B"]]]


def test_an_engine(path):
    engine = sqlalchemy.create_engine(f"duckdb:///{path}")
    assert basket.connect(engine).mine("sales", min_count=2).summary["rules"] == 2
    with engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM mined.mined.rules").scalar() == 2
    engine.dispose()


def test_a_live_connection_is_left_open_and_as_it_was():
    connection = shop(DATA)
    connection.execute("SET threads = 1").fetchall()
    before = connection.execute(SETTINGS).fetchall()
    with basket.connect(connection) as db:
        db.mine("sales", threads=2, memory_limit="500MB")
    assert connection.execute(SETTINGS).fetchall() == before
    assert connection.execute("FROM information_schema.tables WHERE table_catalog = 'temp'").fetchall() == []


def test_an_open_transaction_is_refused_and_survives():
    connection = shop(DATA)
    connection.execute("BEGIN; INSERT INTO sales VALUES (9, 'Z')").fetchall()
    with pytest.raises(basket.InputError, match="Commit or roll back"):
        basket.connect(connection).mine("sales")
    assert connection.execute("COMMIT; SELECT count(*) FROM sales").fetchall() == [(7,)]


def test_a_frame_in_memory():
    frame = pd.DataFrame({"order_id": [1.0, 1.0, 2.0, None], "product": pd.Categorical(["A", "B", "A", "B"])})
    before = frame.copy()
    db = basket.connect()
    assert db.mine(frame, min_count=1).summary["left_out"]["no_basket"] == 1
    assert db.itemsets(item="B")["items"].tolist() == [["A", "B"], ["B"]]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("convert", [pa.table, pl.DataFrame, pl.LazyFrame])
def test_arrow_and_polars_sources(convert):
    db = basket.connect()
    db.mine(convert({"order_id": [1, 1, 2], "sku": ["A", "B", "A"]}), min_count=1)
    assert db.itemsets()[["items", "count"]].values.tolist() == [[["A"], 2], [["A", "B"], 1], [["B"], 1]]


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.astype(int).set_axis(["x", "y", "y"]),
        lambda frame: frame.astype(pd.SparseDtype(bool, False)),
        lambda frame: frame.astype("Int64").replace(0, pd.NA),
        pa.Table.from_pandas,
        pl.from_pandas,
    ],
)
def test_a_one_hot_frame_is_taken_as_it_is(convert):
    frame = pd.DataFrame({"A": [True] * 3, "B": [True, True, False], "C": [False, False, True], "D": [False] * 3})
    connection = duckdb.connect()
    basket.connect(connection).mine(convert(frame), min_count=1)
    assert found_itemsets(connection) == frequent(DATA, 1)


def test_with_results_elsewhere_the_source_file_is_untouched(path, tmp_path):
    before = hashlib.sha256(path.read_bytes()).digest()
    db = basket.connect(path, results=tmp_path / "results.duckdb", schema="my rules")
    with duckdb.connect(path, read_only=True):
        db.mine("sales", min_count=2)
    assert hashlib.sha256(path.read_bytes()).digest() == before
    assert len(db.sql('FROM "my rules".rules')) == 2


def test_views_show_the_newest_run_of_each_name_and_history_all(path):
    db = basket.connect(path)
    for name, min_count in [("a", 1), ("b", 1), ("a", 2)]:
        db.mine("sales", name=name, min_count=min_count)
    renamed = path.rename(path.with_name("other.duckdb"))
    with duckdb.connect(renamed) as connection:
        count = "SELECT name, run_id, count(*) FROM mined.{} GROUP BY ALL ORDER BY run_id".format
        assert connection.execute(count("rules")).fetchall() == [("b", 2, 4), ("a", 3, 2)]
        assert connection.execute(count("rules_history")).fetchall() == [("a", 1, 4), ("b", 2, 4), ("a", 3, 2)]
        kept = connection.execute("SELECT settings->>'min_count' FROM mined.runs ORDER BY run_id").fetchall()
        assert kept == [("1",), ("1",), ("2",)]
    with pytest.raises(basket.InputError, match='several names: "a", "b"'):
        basket.connect(renamed).rules()
    assert len(basket.connect(renamed).rules(all=True, run=1)) == 4


@pytest.mark.parametrize("name", ["md:shop", "duckdb:///md:shop", "ducklake:shop.ducklake"])
def test_a_hosted_database_is_not_taken_for_a_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(basket.InputError, match=r"not a file.*duckdb\.connect"):
        basket.connect(name).demo()
    assert list(tmp_path.iterdir()) == []
