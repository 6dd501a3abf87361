import duckdb

from basket.mining.refresh import refresh
from basket.recommend import partners
from tests.mining.refresh.shops import refresh_and_compare
from tests.sequences.shoppers import as_lines, shoppers, with_printers


def test_a_refresh_stores_what_a_full_run_does(tmp_path, monkeypatch):
    monkeypatch.setattr(refresh, "FEW_LINES", 0)
    monkeypatch.setattr(partners, "MOST_PAIRS", 1_000)
    file, visits = tmp_path / "shop.duckdb", sorted(with_printers(shoppers(0), 0), key=lambda visit: visit[1])
    for kept in (visits[:-40], visits):
        with duckdb.connect(file) as connection:
            connection.execute("DROP TABLE IF EXISTS sales")
            connection.from_df(as_lines(kept)).create("sales")
        report = refresh_and_compare(file, table="sales", next="30 days")
    assert report["path"] == "incremental"
    with duckdb.connect(file) as connection:
        assert connection.sql("SELECT lhs, rhs FROM mined.next_rules").fetchall() == [(["printer"], ["ink"])]
