import json

import duckdb
import pytest

from basket.cli import main


class Folder:
    """A job's folder, with a shop that has 10 baskets of two lines on each day of January 2024."""

    def __init__(self, path, capsys):
        self.path, self.capsys = path, capsys
        self.shop, self.job = path / "shop.duckdb", path / "job.toml"
        self.sql(
            """CREATE TABLE sales AS
            SELECT n AS order_id, 's' || (n % 3 + line) AS sku, 'c' || n % 20 AS customer_id, 1.5 + n % 20 AS price,
                TIMESTAMP '2024-01-01 23:59:59' + INTERVAL (n // 10) DAY AS order_time
            FROM range(310) AS baskets(n), range(2) AS lines(line)"""
        )

    def sql(self, sql):
        with duckdb.connect(self.shop) as connection:
            return connection.execute(sql).fetchall()

    def write(self, text, top='name = "nightly"\nsource = "shop.duckdb"\ntable = "sales"\n'):
        self.job.write_text(top + text, encoding="utf-8")

    def cli(self, *arguments):
        self.capsys.readouterr()
        status = main(list(map(str, arguments)))
        self.out, self.err = self.capsys.readouterr()
        return status

    def run(self, *flags, status=0):
        assert self.cli("run", self.job, "--format", "json", *flags) == status, self.err
        return json.loads(self.out)


@pytest.fixture
def folder(tmp_path, capsys, monkeypatch):
    path = tmp_path / "the [night] job"
    path.mkdir()
    monkeypatch.chdir(tmp_path)
    return Folder(path, capsys)
