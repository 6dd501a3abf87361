"""On PostgreSQL the costly steps run in parallel workers, on copies that nobody else sees."""

import itertools

import pyarrow as pa
import pytest

import basket
from basket.db.postgres import shares
from basket.db.postgres.database import Postgres
from benchmarks import review_data
from tests.engines import servers
from tests.engines.places import OnDuckDB, OnPostgres, assert_brute_force, assert_same, lines_of, odd_baskets

OURS = """SELECT relname FROM pg_class WHERE relname LIKE 'basket_work%' AND relpersistence <> 't'
    UNION ALL SELECT nspname FROM pg_namespace WHERE nspname LIKE 'basket_work%'"""


@pytest.fixture
def before_shares(monkeypatch):
    """Each function in this list is called with the database and the statement, just before its shares run."""
    watchers, fill = [], Postgres._fill

    def watched(database, table, select, *, appends):
        for watcher in watchers if table.endswith("_shares") else ():
            watcher(database, select)
        return fill(database, table, select, appends=appends)

    monkeypatch.setattr(shares, "LEAST_STEPS", 1)
    monkeypatch.setattr(Postgres, "_fill", watched)
    return watchers


@pytest.fixture
def plans(before_shares):
    found = []
    before_shares.append(lambda database, select: found.append(str(database.rows(f"EXPLAIN {select}"))))
    return found


@pytest.fixture
def shop(postgres):
    postgres.put("sales", lines_of(odd_baskets()))
    return postgres


@pytest.mark.parametrize(("pairs", "bitmaps"), [("lists", "global"), ("split", "projected")])
def test_shares_run_in_workers_and_count_exactly(shop, plans, pairs, bitmaps):
    shop.mine(min_count=30, min_confidence=0.6, max_length=4, pairs=pairs, bitmaps=bitmaps)
    assert_brute_force(shop, odd_baskets(), 30, 0.6, max_length=4)
    assert len(plans) >= 3  # pairs, the search's bitmaps and the judging's
    assert all("Workers Planned: 2" in plan and "Parallel Append" in plan for plan in plans)


def test_verdicts_are_as_on_duckdb(postgres, plans):
    """With enough baskets for each share to get blocks of its own."""
    lines = lines_of(itertools.islice(itertools.cycle(odd_baskets()), 30_000))
    embedded = OnDuckDB()
    for place in (postgres, embedded):
        place.put("sales", lines)
        place.mine(min_count=3_000, min_confidence=0.3, max_length=3, bitmaps="global")
    assert plans
    assert len(embedded.view("rule_measures"))
    assert_same(postgres.view("rule_measures"), embedded.view("rule_measures"))


def test_related_items_and_what_rules_add_are_as_on_duckdb(postgres, plans):
    sales, products = review_data.shop(0, families=2, products=8, customers=120)
    embedded = OnDuckDB()
    for place in (postgres, embedded):
        place.put("sales", pa.Table.from_pandas(sales, preserve_index=False))
        place.put("products", pa.Table.from_pandas(products, preserve_index=False))
        place.db.mine("sales", **place.flags)
    assert set(embedded.view("related_items").source) - {"product"} and len(embedded.view("top_rules"))
    assert all("Parallel Append" in plan for plan in plans)
    for view in ("related_items", "top_rules"):
        assert_same(postgres.view(view), embedded.view(view))


def test_one_thread_asks_for_no_workers(shop, plans):
    shop.mine(min_count=30, threads=1)
    assert not plans


def test_a_role_uses_workers_only_if_it_has_a_schema_of_ours(server, database, shop, plans, tmp_path):
    """It may create tables in the users' schema, but we never do."""
    server.sql(
        f"""CREATE ROLE {database} LOGIN PASSWORD '{servers.PASSWORD}'; GRANT SELECT ON sales TO {database};
        GRANT CREATE ON SCHEMA public TO {database}; CREATE SCHEMA mined AUTHORIZATION {database}""",
        database,
    )
    place = OnPostgres(server.url(database, database))
    place.mine(min_count=30, min_confidence=0.6, max_length=3)
    assert not plans
    place.mine(min_count=30, min_confidence=0.6, max_length=3)
    assert plans
    assert_brute_force(place, odd_baskets(), 30, 0.6, max_length=3)
    assert server.sql(OURS, database) == []


def test_copies_are_never_seen_and_go_with_a_killed_session(server, database, shop, before_shares):
    seen = []

    def kill(ours, _):
        seen.append((len(ours.rows(OURS)), len(server.sql(OURS, database))))
        server.sql(f"SELECT pg_terminate_backend({ours.value('SELECT pg_backend_pid()')}, 10000)")

    before_shares.append(kill)
    with pytest.raises(basket.BasketError):
        shop.mine(min_count=30)
    ((by_us, by_others),) = seen
    assert by_us > 1 and by_others == 0
    assert server.sql(OURS, database) == []
