"""Baskets that outgrow memory are kept in a file among the spill files."""

import signal
import tempfile
from collections import Counter
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import duckdb
import pytest

import basket
from basket.errors import InputError
from tests.faults.harness import (
    MINE,
    Child,
    after_each_statement,
    cli,
    die,
    leftovers,
    no_file_above,
    on_spill,
    one_error,
    query,
    shown,
)

# Several of DuckDB's row groups, written in several parts.
MANY_LINES = "SELECT range // 4 AS order_id, CAST(hash(range) % 9 AS TEXT) AS sku FROM range(1600000)"


def work_files():
    return list(Path(tempfile.gettempdir()).glob("basket-scratch-*/basket_work_*"))


@contextmanager
def outgrown(setup=nullcontext):
    """Any lines count as too many for memory. Yields the work files that have been seen."""

    def look(*_):
        seen.update(work_files())

    seen = set()
    with patch("basket.mining.baskets.STORED_BYTES_PER_LINE", 2**50), setup(), after_each_statement(look):
        yield seen


@pytest.mark.parametrize("apart", [False, True])
def test_the_counts_are_those_of_brute_force(shop, tmp_path, apart):
    results = tmp_path / "results.duckdb" if apart else shop
    with outgrown() as seen:
        basket.connect(shop, results=results).mine(query=MANY_LINES, min_count=1000, max_length=3)
    assert (bool(seen), leftovers(tmp_path)) == (True, [])
    expected = Counter()
    kinds = f"SELECT s, count(*) FROM (SELECT list_sort(list(DISTINCT sku)) s FROM ({MANY_LINES}) GROUP BY order_id)"
    for items, baskets in duckdb.sql(f"{kinds} GROUP BY s").fetchall():
        expected.update({itemset: baskets for size in (1, 2, 3) for itemset in combinations(items, size)})
    found = query(results, "SELECT list_sort(items), count FROM mined.itemsets")
    assert {tuple(items): count for items, count in found} == expected


@pytest.mark.parametrize("fails", [False, True])
def test_the_programs_other_connection_is_left_as_it_was(shop, fails):
    with duckdb.connect(shop) as theirs:
        before = theirs.execute("SHOW DATABASES").fetchall()
        with outgrown() as seen, pytest.raises(InputError, match="no basket") if fails else nullcontext():
            basket.connect(shop).mine(query=f"SELECT *, {-1 if fails else 1} AS quantity FROM sales", min_count=8)
        assert seen
        assert theirs.execute("SHOW DATABASES").fetchall() == before


def test_none_is_written_where_spill_files_are_to_be_encrypted(shop):
    with duckdb.connect(shop) as theirs, outgrown() as seen:
        theirs.execute("SET temp_file_encryption = true")
        basket.connect(shop).mine("sales", min_count=8)
    assert shown(shop)
    assert not seen


def test_none_is_attached_to_a_borrowed_connection(shop, tmp_path):
    script = tmp_path / "run.sql"
    with duckdb.connect(shop) as theirs, outgrown():
        basket.connect(theirs).mine("sales", min_count=8, show_sql=str(script))
    assert "ATTACH" not in script.read_text()


def test_a_full_disk(mined_shop, tmp_path):
    before, setup = shown(mined_shop), partial(outgrown, partial(no_file_above, 500_000))
    ended = Child("mine", mined_shop, "--query", MANY_LINES, "--min-count", 1000, setup=setup).end()
    assert "The disk is full" in one_error(ended)
    assert "basket_work_" in ended.stderr
    assert (shown(mined_shop), leftovers(tmp_path)) == (before, [])


def test_that_of_a_killed_run_is_removed_by_the_next(mined_shop, tmp_path):
    setup = partial(outgrown, partial(on_spill, die))
    assert Child("mine", mined_shop, *MINE, setup=setup).end().status == -signal.SIGKILL
    assert work_files()
    assert cli("mine", mined_shop, *MINE) == 0
    assert leftovers(tmp_path) == []
