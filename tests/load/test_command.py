import json

import duckdb
import pytest

from basket.cli import main


@pytest.fixture
def run(shop, capsys, monkeypatch):
    monkeypatch.chdir(shop.folder)
    shop.write("order_id,item\n1,tea\n1,jam\n")

    def run(arguments):
        status = main(["load", "shop.duckdb", *arguments.split()])
        return status, *capsys.readouterr()

    return run


def test_load_then_append(run):
    assert run("sales.csv --table sales")[1].startswith('Loaded 2 rows into "sales".')
    assert "Skipped 1 file that had come before, with 1 unchanged basket." in run("sales.csv --table sales --append")[1]
    assert json.loads(run("*.csv --table sales --replace --format json")[1])["table_rows"] == 2
    with duckdb.connect("shop.duckdb") as connection:
        assert connection.sql("SHOW TABLES").fetchall() == [("sales",)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("other.csv", "No file matches"),
        (".", "is a folder"),
        ("empty.csv", "is empty"),
        ("broken.csv", "line 3"),
        ("sales.csv --append --replace", "not both"),
        ("sales.csv --encoding klingon", "--encoding"),
        ("sales.csv --delimiter ab", "--delimiter"),
        ("sales.csv --decimal x", "--decimal"),
        ("sales.csv --date-format DD/MM/YYYY", "%d/%m/%Y"),
        ("sales.csv --basket order", 'Did you mean "order_id"'),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_database(shop, run, arguments, message):
    shop.write("", "empty.csv")
    shop.write("order_id,item\n1,tea\n2\n", "broken.csv")
    status, out, err = run(f"{arguments} --table sales")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(shop.folder.glob("shop.duckdb*"))
