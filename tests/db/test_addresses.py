"""A secret in an address appears nowhere, and users' SQL is left alone."""

import duckdb
import pytest

import basket
from basket.cli import main
from basket.db.addresses import describe, hiding_secrets, secrets_of
from basket.jobs.places import database

READABLE = [
    ("postgresql://ann@corp:SECRET@host/db", "postgresql://ann@corp:***@host/db"),
    ("postgresql://ann:it's SECRET/too@host:5/db", "postgresql://ann:***@host:5/db"),
    ("postgresql://host/db?sslpassword=SECRET&sslmode=require", "postgresql://host/db?sslpassword=***&sslmode=require"),
    ("postgresql://host/db?password=it's'SECRET", "postgresql://host/db?password=***"),
    ("postgresql://host/db&password=SECRET", "postgresql://host/db?password=***"),
    ("mssql+pyodbc:///?odbc_connect=DSN%3Da%3BPWD%3DSECRET", "mssql+pyodbc:///?odbc_connect=***"),
    ("sc://host:15002/;token=SECRET==;use_ssl=true", "sc://host:15002/?token=***&use_ssl=true"),
    ("sc://host/;x-api-key=SECRET", "sc://host/?x-api-key=***"),
]
UNREADABLE = [
    "host=db user=ann password=SECRET",
    "password = 'a SECRET' dbname=shop",
    "Driver={x};Server=db;PWD=SECRET",
    "md:shop?motherduck_token=SECRET",
    "postgresql:/ann:SECRET@host/db",
    "jdbc:postgresql://host/db?password=SECRET",
    "postgresql://ann:a@SECRET@host/db",
    "postgresql://ann:a@SECRET/b@host/db",
    "postgresql://ann:a@SECRET?b@host/db",
    "postgresql://ann:SECRET/db",
    "postgresql://host:5432/db?user=ann@corp&password=SECRET",
    "postgresql://host:5432/db?password=a@SECRET",
]


@pytest.mark.parametrize(("url", "shown"), READABLE)
def test_a_url_is_described_without_its_secret_and_refused_in_a_job_file(url, shown, tmp_path):
    assert describe(url) == shown
    with pytest.raises(basket.InputError, match="holds a password"):
        database(url, "source", tmp_path)


@pytest.mark.parametrize("address", UNREADABLE)
def test_an_address_that_could_be_misread_is_refused_without_being_repeated(address, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ADDRESS", address)
    (tmp_path / "job.toml").write_text('name = "n"\nsource = "${ADDRESS}"\n[mine]\ntable = "t"')
    for command in (["demo", address], ["rules", address], ["run", "job.toml", "--format", "json"]):
        assert main(command) == 2
        assert "SECRET" not in "".join(capsys.readouterr())
    assert [path.name for path in tmp_path.iterdir()] == ["job.toml"]


def test_a_path_with_an_equals_sign_or_an_at_is_a_path():
    for path in ("year=2024/shop.duckdb", "/data/host=a/shop.duckdb", r"C:\ann@corp\shop.duckdb"):
        assert describe(path) == path


def test_every_option_that_libpq_hides_is_a_secret():
    pq = pytest.importorskip("psycopg").pq
    hidden = [option.keyword.decode() for option in pq.Conninfo.get_defaults() if option.dispchar == b"*"]
    assert "sslpassword" in hidden
    assert [secrets_of(f"postgresql://host/db?{name}=x") for name in hidden] == [["x"]] * len(hidden)


def test_a_drivers_error_does_not_repeat_a_secret():
    with pytest.raises(ValueError, match=r"^Bad parameter token=\*\*\*$"), hiding_secrets("sc://host/;token=SECRET=="):
        raise ValueError("Bad parameter token=SECRET==")


def test_sql_is_stored_as_typed(tmp_path):
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE sales AS SELECT range // 2 AS order_id, range % 2 AS sku, 0 AS gift_token FROM range(8)"
    )
    db, where = basket.connect(connection), "gift_token = 0"
    assert db.mine("sales", where=where, min_count=2, show_sql=tmp_path / "run.sql").settings["where"] == where
    assert where in (tmp_path / "run.sql").read_text()
    assert len(db.baskets(lhs="0", rhs="1")) == 4
