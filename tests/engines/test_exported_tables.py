"""Replacing an exported table replaces its rows, and leaves what others have built on it."""

import psycopg
import pytest

import basket
from tests.engines.places import lines_of

BASKETS = [["tea", "jam"]] * 5 + [["oil", "rice"]] * 2


def test_grants_indexes_and_views_stay_on_postgres(server, database, postgres):
    postgres.put("sales", lines_of(BASKETS))
    postgres.mine(min_count=2)
    postgres.db.export(into="best")
    with psycopg.connect(server.url(database), autocommit=True) as admin:
        admin.execute(
            "ALTER TABLE best DROP COLUMN lift; GRANT SELECT ON best TO PUBLIC; CREATE UNIQUE INDEX ON best (rule_id);"
            "CREATE VIEW dashboard AS SELECT count FROM best; CREATE PUBLICATION copies FOR TABLE best"
        )
        built = "SELECT oid, relacl::text, relhasindex FROM pg_class WHERE relname = 'best'"
        before = admin.execute(built).fetchall()
        assert postgres.db.export(into="best", replace=True, where="count > 2").rows == 2
        assert admin.execute(built).fetchall() == before
        assert admin.execute("SELECT * FROM dashboard").fetchall() == [(5,), (5,)]
        assert admin.execute("SELECT lift FROM best").fetchall() == [(pytest.approx(7 / 5),)] * 2

        admin.execute("ALTER TABLE best ADD CHECK (count > 2)")
        with pytest.raises(basket.BasketError, match="check constraint"):
            postgres.db.export(into="best", replace=True)
        assert admin.execute("SELECT * FROM dashboard").fetchall() == [(5,), (5,)]

        admin.execute("ALTER TABLE best DROP CONSTRAINT best_count_check")
        with admin.transaction():  # a reader at work neither blocks the export nor sees half of it
            admin.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT * FROM dashboard")
            assert postgres.db.export(into="best", replace=True).rows == 4
            assert len(admin.execute("SELECT * FROM dashboard").fetchall()) == 2


def test_indexes_stay_on_duckdb_and_the_rows_may_depend_on_the_table(duck):
    duck.put("sales", lines_of(BASKETS))
    duck.mine(min_count=2)
    duck.db.export(into="best", where="count > 2")
    duck.target.execute("ALTER TABLE best DROP COLUMN lift; CREATE UNIQUE INDEX by_rule ON best (rule_id)")
    assert duck.db.export(into="best", replace=True, where="rule_id IN (SELECT rule_id FROM best)").rows == 2
    assert duck.target.execute("SELECT count, lift FROM best").fetchall() == [(5, pytest.approx(7 / 5))] * 2
    assert duck.target.execute("SELECT index_name FROM duckdb_indexes()").fetchall() == [("by_rule",)]
    assert duck.db.export(into="best", replace=True, view="items").rows == 4
    assert sorted(duck.db.sql("SELECT item FROM best").item) == ["jam", "oil", "rice", "tea"]
