"""Which path a refresh takes, and that no state of the cache changes a result."""

import json
import shutil

import duckdb
import pytest
from filelock import FileLock

import basket
from basket.mining.refresh import fingerprints, refresh


def cached(shop, name):
    (file,) = shop.file.parent.glob(f"*.refresh/*/{name}")
    return file


@pytest.mark.parametrize("flags", [{}, {"min_count": 15, "price": None}, {"top_k": 20}, {"rhs": ("P7",)}])
def test_nothing_changed(shop, flags):
    shop.refresh(**flags)
    shop.random.shuffle(shop.lines)
    assert shop.refresh(**flags)["path"] == "unchanged"


def test_a_repeated_run_does_not_repeat_its_recounts(shop):
    shop.add_orders(20, ["x", "y"])
    shop.refresh(min_count=20)
    del shop.lines[-1]
    shop.refresh(min_count=20)
    assert shop.sql("SELECT count(*) FROM mined.stored_recounts") != [(0,)]
    assert shop.refresh(min_count=20)["path"] == "unchanged"


@pytest.mark.parametrize(("column", "value"), [("unit_price", 2.0), ("customer_id", "other"), ("description", "x")])
def test_any_value_that_the_run_reads_counts_as_a_change(shop, column, value):
    shop.refresh(min_count=20, price=None)
    shop.set_value(0, column, value)
    report = shop.refresh(min_count=20, price=None)
    assert (report["path"], report["added"]) == ("incremental", 0)


def test_a_changed_hierarchy_or_item_map_is_noticed(shop):
    shop.sql("CREATE TABLE products AS SELECT 'P' || range AS sku, 'C' || range % 3 AS category FROM range(14)")
    shop.add_orders(5, ["x", "P0"])
    shop.sql("CREATE TABLE merges AS SELECT 'x' AS old, 'P12' AS new")
    flags = {"min_count": 60, "hierarchy": "products", "item_map": "merges"}
    shop.refresh(**flags)
    shop.sql("UPDATE merges SET new = 'P11'")
    assert shop.refresh(**flags)["path"] == "incremental"
    shop.sql("UPDATE products SET category = 'C0' WHERE sku = 'P1'")
    assert shop.refresh(**flags)["path"] == "full"


@pytest.mark.parametrize(
    ("before", "after"),
    [({"exclude": ("P0",)}, {"exclude": ("P1",)}), ({"max_length": 2}, {}), ({}, {"quantity": "none"})],
)
def test_settings_that_the_base_does_not_cover_make_a_new_one(shop, before, after):
    shop.refresh(min_count=20, **before)
    assert shop.refresh(min_count=20, **after)["path"] == "full"
    shop.add_orders(3)
    assert shop.refresh(min_count=20, **after)["path"] == "incremental"


def test_a_large_change_makes_a_new_base(shop):
    shop.refresh(min_count=20)
    shop.add_orders(300)
    assert shop.refresh(min_count=20)["reason"] == "too many baskets have changed"
    shop.add_orders(2, ["P0"])
    assert shop.refresh(min_count=20)["added"] == 2


def test_bases_that_never_help_are_made_less_often(shop):
    shop.add_orders(1000)
    shop.save()
    has_base = []
    with basket.connect(shop.file) as db:
        for night in range(7):
            db.mine("sales", where=f"order_id // 200 = {night}", min_count=40, examine="none", refresh=True)
            has_base.append(any(shop.file.parent.glob("*.refresh/*/contents.json")))
    assert has_base == [True, True, True, False, False, True, False]


def test_an_explosion_below_the_min_count_only_costs_the_cache(shop):
    shop.add_orders(29, list("abcdefghijkl"))
    assert shop.refresh(min_count=30, max_itemsets=1000)["path"] == "full"
    assert not list(shop.file.parent.glob("*.refresh/*/*"))


def test_an_explosion_in_the_added_baskets_leads_to_a_full_run(shop):
    shop.refresh(min_count=30, max_itemsets=1000)
    shop.add_orders(5, list("abcdefghijkl"))
    assert shop.refresh(min_count=30, max_itemsets=1000)["path"] == "full"
    shop.add_orders(2)
    assert shop.refresh(min_count=30, max_itemsets=1000)["path"] == "incremental"


def test_small_data_keeps_no_cache(shop, monkeypatch):
    monkeypatch.setattr(refresh, "FEW_LINES", 100_000)
    assert shop.refresh(min_count=20)["path"] == "full"
    assert shop.refresh(min_count=20)["path"] == "unchanged"
    assert [file.name for file in shop.file.parent.iterdir()] == ["shop.duckdb"]


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 3] ^= 1
    file.write_bytes(content)


def lower_the_floors(file):
    listed = json.loads(file.read_text())
    listed["about"]["floors"] = [1, 1]
    file.write_text(json.dumps(listed))


DAMAGE = {
    "deleted": lambda shop: shutil.rmtree(cached(shop, "contents.json").parent.parent),
    "half-written": lambda shop: cached(shop, "contents.json").unlink(),
    "a file missing": lambda shop: cached(shop, "codes.parquet").unlink(),
    "a file cut short": lambda shop: cached(shop, "baskets.parquet").write_bytes(b"PAR1"),
    "a bit flipped": lambda shop: flip_a_bit(cached(shop, "known.parquet")),
    "list cut short": lambda shop: cached(shop, "contents.json").write_text('{"about": '),
    "list altered": lambda shop: lower_the_floors(cached(shop, "contents.json")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_made_anew(shop, damage):
    shop.refresh(min_count=60)
    DAMAGE[damage](shop)
    for path in ("full", "incremental"):
        shop.add_orders(3)
        assert shop.refresh(min_count=60)["path"] == path


def test_another_release_trusts_neither_the_run_nor_the_cache(shop, monkeypatch):
    shop.refresh(min_count=60)
    monkeypatch.setattr(fingerprints, "FORMAT", fingerprints.FORMAT + 1)
    assert shop.refresh(min_count=60)["path"] == "full"


def test_a_cache_in_use_is_left_alone(shop):
    shop.refresh(min_count=60)
    shop.add_orders(3)
    with FileLock(cached(shop, "contents.json").parent.with_suffix(".lock")):
        assert shop.refresh(min_count=60)["path"] == "full"
    shop.add_orders(3)
    assert shop.refresh(min_count=60)["path"] == "incremental"


def test_a_cache_that_cannot_be_written_is_a_warning(shop, caplog):
    shop.file.with_name("shop.duckdb.refresh").write_text("the user's own file")
    assert shop.refresh(min_count=60)["path"] == "full"
    assert "cannot be written" in caplog.text
    assert shop.file.with_name("shop.duckdb.refresh").read_text() == "the user's own file"


def test_results_elsewhere_leave_the_source_untouched(shop, tmp_path):
    results = tmp_path / "it's [a] run_id=1*" / "results.duckdb"
    results.parent.mkdir()
    shop.refresh(min_count=20, results=results)
    shop.add_orders(3)
    assert shop.refresh(min_count=20, results=results)["path"] == "incremental"
    assert shop.refresh(min_count=20, results=results)["path"] == "unchanged"
    assert shop.sql("SELECT table_name FROM duckdb_tables()") == [("sales",)]
    assert {file.name for file in tmp_path.iterdir()} == {"shop.duckdb", results.parent.name}


@pytest.mark.parametrize(("in_file", "path"), [(True, "incremental"), (False, "full")])
def test_a_live_connection(tmp_path, in_file, path):
    with duckdb.connect(tmp_path / "live.duckdb" if in_file else ":memory:") as connection:
        connection.execute("CREATE TABLE sales AS SELECT range // 3 AS order_id, range % 7 AS sku FROM range(900)")
        db = basket.connect(connection)
        db.mine("sales", min_count=20, refresh=True)
        assert db.mine("sales", min_count=20, refresh=True).summary["refresh"]["path"] == "unchanged"
        connection.execute("INSERT INTO sales VALUES (1, 0)")
        assert db.mine("sales", min_count=20, refresh=True).summary["refresh"]["path"] == path
