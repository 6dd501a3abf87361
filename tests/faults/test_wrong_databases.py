"""What is not ours is refused with one message, and not touched."""

import subprocess
import sys

import duckdb
import pytest

from basket.db.connect import open_database
from basket.runs.schema import Results
from tests.faults.harness import MINE, cli, make_shop, query

COMMANDS = [["mine", *MINE], ["runs"], ["diff"], ["prune", "--keep", "1"]]


def refused(capsys, file, words, *arguments):
    before = file.read_bytes()
    capsys.readouterr()
    assert cli(*arguments) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert words in message
    assert file.read_bytes() == before


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize("content", [b"", b"order_id,sku\n1,a\n" * 999, bytes(20_000)], ids=len)
def test_a_file_that_is_no_database(tmp_path, capsys, command, content):
    file = tmp_path / "shop.db"
    file.write_bytes(content)
    refused(capsys, file, "not a DuckDB database", command[0], file, *command[1:])


@pytest.mark.parametrize("size", [5000, 20_000])
def test_a_database_that_was_copied_only_in_part(shop, capsys, size):
    shop.write_bytes(shop.read_bytes()[:size])
    refused(capsys, shop, "damaged", "mine", shop, *MINE)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE mined.basket_version SET version_num = '9999'", "newer release"),
        ("DROP SCHEMA mined CASCADE; CREATE SCHEMA Mined; CREATE TABLE mined.rules AS SELECT 1", "did not make"),
    ],
    ids=["newer", "foreign"],
)
def test_a_schema_that_is_not_ours(mined_shop, capsys, command, change, words):
    with duckdb.connect(mined_shop) as connection:
        connection.execute(change)
    refused(capsys, mined_shop, words, command[0], mined_shop, *command[1:])


def test_a_job_leaves_a_foreign_schema_alone(shop, tmp_path):
    with duckdb.connect(shop) as connection:
        connection.execute("CREATE SCHEMA mined; CREATE TABLE mined.gold AS SELECT 1")
    (tmp_path / "job.toml").write_text('name = "n"\nsource = "shop.duckdb"\n[mine]\ntable = "sales"')
    before = shop.read_bytes()
    assert cli("run", tmp_path / "job.toml") == 2
    assert shop.read_bytes() == before


def test_a_migration_that_fails_leaves_nothing(shop, monkeypatch):
    monkeypatch.setattr("basket.runs.schema.templates_in", lambda folder: ["views/no_such_view"])
    with pytest.raises(LookupError), open_database(shop, "write") as database:
        Results(database, "mined").upgrade()
    assert query(shop, "SELECT table_name FROM information_schema.tables") == [("sales",)]


def test_a_small_run_imports_no_array_library(tmp_path):
    """The first run makes the schema, and the second compares itself with the first."""
    shop = make_shop(tmp_path / "shop.duckdb", baskets=10)
    code = (
        "import sys; from basket.cli import main\n"
        "for count in '23': assert main(['mine', sys.argv[1], '--table', 'sales', '--min-count', count]) == 0\n"
        "sys.exit(' '.join({'numpy', 'pandas', 'pyarrow', 'scipy'} & set(sys.modules)) or None)"
    )
    ended = subprocess.run([sys.executable, "-c", code, shop], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
