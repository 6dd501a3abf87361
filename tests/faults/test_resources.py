"""Full disks, small memory, read-only folders, and the files that work spills to."""

import ctypes
import os
import shutil
import signal
import sys
from contextlib import contextmanager
from functools import partial

import duckdb
import pytest

from basket.db.connect import open_database
from basket.db.scratch import scratch_folder
from tests.faults.harness import (
    MINE,
    Child,
    cannot_run,
    cli,
    die,
    leftovers,
    no_file_above,
    on_spill,
    one_error,
    query,
    shown,
    write_lines,
)

MANY_RULES = ["--table", "sales", "--min-count", "1", "--min-confidence", "0", "--examine", "none"]
# The copy of these lines does not fit in the memory.
SPILLING = [
    *(
        "--query",
        "SELECT md5(CAST(range // 4 AS TEXT)) || repeat('x', 200) AS order_id, range % 7 AS sku FROM range(250000)",
    ),
    *("--memory-limit", "64MB", "--threads", "1", "--min-support", "0.1"),
]


@contextmanager
def without_root():
    """Root gives up its powers, and not its id, under which Python itself may be installed."""
    if os.geteuid() == 0:
        version_3_for_this_thread, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version_3_for_this_thread, no_capabilities) == 0
    yield


def require_private(file):
    assert file.parent.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("apart", [False, True])
def test_a_full_disk_gives_a_clear_error_or_the_whole_run(mined_shop, results, tmp_path, apart):
    file = results if apart else mined_shop
    command = ["mine", mined_shop, *MANY_RULES, *(["--results", results] if apart else [])]
    start, before = file.read_bytes(), shown(file)
    assert cli(*command) == 0
    after, statuses = shown(file), set()
    for limit in (0, 20_000, len(start), len(start) + 300_000):
        file.write_bytes(start)
        ended = Child(*command, setup=partial(no_file_above, limit)).end()
        statuses.add(ended.status)
        if ended.status:
            assert "The disk is full" in one_error(ended)
        assert shown(file) == (before if ended.status else after)
        assert cli(*command) == 0
        assert shown(file) == after
    assert 1 in statuses <= {0, 1}
    assert leftovers(tmp_path) == []


@pytest.mark.parametrize("limit", [0, 5000, 20_000])
def test_a_load_on_a_full_disk_can_be_repeated(tmp_path, limit):
    load = ["load", tmp_path / "new.duckdb", write_lines(tmp_path / "a.csv", range(3000)), "--table", "sales"]
    ended = Child(*load, setup=partial(no_file_above, limit)).end()
    assert ended.status == 1
    assert "disk is full" in one_error(ended)
    assert cli(*load) == 0


def test_a_full_disk_under_the_spill_files(mined_shop, tmp_path):
    before = shown(mined_shop)
    ended = Child("mine", mined_shop, *SPILLING, setup=partial(no_file_above, 100_000)).end()
    assert ended.status == 1
    assert "The disk is full" in one_error(ended)
    assert (shown(mined_shop), leftovers(tmp_path)) == (before, [])


@pytest.mark.parametrize("limit", ["1KB", "1MB", "3MB"])
def test_too_little_memory(mined_shop, capsys, limit):
    before = shown(mined_shop)
    assert cli("mine", mined_shop, *MANY_RULES, "--memory-limit", limit) == 1
    assert "Raise --memory-limit" in capsys.readouterr().err
    assert shown(mined_shop) == before


def test_a_run_that_ran_out_of_memory_is_recorded(mined_shop):
    assert cli("mine", mined_shop, *MANY_RULES, "--memory-limit", "1MB") == 1
    ((error,),) = query(mined_shop, "SELECT error FROM mined.runs WHERE status = 'failed'")
    assert "memory limit is too small" in error


def test_spill_files_of_a_killed_run_are_removed_by_the_next(mined_shop, tmp_path):
    assert Child("mine", mined_shop, *SPILLING, setup=partial(on_spill, die)).end().status == -signal.SIGKILL
    assert leftovers(tmp_path)
    assert cli("mine", mined_shop, *MINE) == 0
    assert leftovers(tmp_path) == []


def test_the_folder_of_a_living_run_stays(shop, tmp_path, monkeypatch):
    monkeypatch.delenv("TMPDIR")
    with scratch_folder(shop) as folder:
        assert folder.parent == shop.parent
        assert Child("mine", shop, *MINE).end().status == 0
        assert folder.is_dir()
    assert leftovers(tmp_path) == []


def test_another_connection_of_the_program_can_still_spill(shop):
    spill = "CREATE OR REPLACE TEMP TABLE big AS SELECT md5(CAST(range AS TEXT)) || repeat('x', 400) FROM range(150000)"
    with duckdb.connect(shop) as theirs:
        theirs.execute("SET memory_limit = '32MB'; SET threads = 1")
        for _ in range(2):
            with open_database(shop, "write") as database:
                database.run(spill)
                assert database.rows("FROM duckdb_temporary_files()")
        assert theirs.execute(spill).fetchall() == [(150000,)]


@pytest.fixture
def read_only(mined_shop, tmp_path):
    """A folder with the shop that a child without root can only read, and one that it can write."""
    if os.geteuid() == 0 and sys.platform != "linux":
        cannot_run("root can write to any folder here")
    locked, writable = tmp_path / "locked", tmp_path / "tmp"
    locked.mkdir()
    shutil.copy(mined_shop, locked)
    (locked / "job.toml").write_text('name = "n"\nsource = "shop.duckdb"\n[mine]\ntable = "sales"')
    locked.chmod(0o555)
    yield locked, writable
    locked.chmod(0o755)


def test_a_read_only_folder_is_refused_before_the_work(read_only):
    locked, _ = read_only
    shop = locked / "shop.duckdb"
    before = shop.read_bytes()
    for command in (
        ["mine", shop, *MINE],
        ["mine", shop, *MINE, "--results", locked / "r.duckdb"],
        ["run", locked / "job.toml"],
    ):
        ended = Child(*command, setup=without_root).end()
        assert ended.status == 1
        assert ended.stderr.startswith(f'Error: The folder "{locked}" is read-only')
    assert shop.read_bytes() == before


def test_a_read_only_source_spills_elsewhere(read_only):
    locked, writable = read_only
    command = ["mine", locked / "shop.duckdb", *SPILLING, "--results", writable / "results.duckdb"]
    ended = Child(*command, setup=partial(on_spill, require_private, without_root)).end()
    assert ended.status == 0, ended.stderr
    assert query(writable / "results.duckdb", "SELECT DISTINCT baskets FROM mined.rules") == [(62500,)]
    assert os.listdir(writable) == ["results.duckdb"]
