"""Several processes on the same files."""

import threading
import time
from functools import partial

import duckdb
import pytest

import basket
from tests.faults.harness import (
    MINE,
    PATIENCE,
    PROCESSES,
    Child,
    after_each_statement,
    cli,
    held,
    leftovers,
    pausing,
    query,
    shown,
)

STRICTER = [*MINE, "--min-count", "15"]
JOB = """
name = "{name}"
source = "shop.duckdb"
results = "results.duckdb"
wait = {wait}
[mine]
table = "sales"
min_count = 9
"""
MINING = "A row is a frequent item"


def paused(*arguments):
    """A command that has stopped in the middle of mining, and what lets it go on."""
    reached, resume = PROCESSES.Event(), PROCESSES.Event()
    child = Child(*arguments, setup=partial(pausing, MINING, reached, resume))
    assert reached.wait(PATIENCE)
    return child, resume


def test_a_locked_file_is_busy_and_is_waited_for(mined_shop, capsys, monkeypatch):
    before = mined_shop.read_bytes()
    with held(mined_shop, read_only=False) as holder:
        for command in (["mine", *MINE], ["rules"], ["prune", "--keep", "1"], ["diff"]):
            assert cli(command[0], mined_shop, *command[1:]) == 75
            (message,) = capsys.readouterr().err.splitlines()
            assert "in use by another process" in message
        assert mined_shop.read_bytes() == before
        monkeypatch.setenv("BASKET_WAIT", "60")
        threading.Timer(0.3, holder.stdin.close).start()
        assert cli("mine", mined_shop, *MINE) == 0


def test_the_second_job_waits_and_then_gives_up_or_goes_on(shop, tmp_path, capsys):
    for name, wait in (("first", 0), ("hasty", 0.5), ("patient", 100)):
        (tmp_path / f"{name}.toml").write_text(JOB.format(name=name, wait=wait))
    first, resume = paused("run", tmp_path / "first.toml")
    started = time.monotonic()
    assert cli("run", tmp_path / "hasty.toml") == 75
    assert time.monotonic() - started >= 0.5
    assert "Another job is still running" in capsys.readouterr().err
    threading.Timer(0.3, resume.set).start()
    assert cli("run", tmp_path / "patient.toml") == 0
    assert first.end().status == 0
    runs = query(tmp_path / "results.duckdb", "SELECT name, status FROM mined.runs ORDER BY run_id")
    assert runs == [("first", "published"), ("patient", "published")]


@pytest.mark.parametrize("read_only", [True, False])
def test_analysts_read_during_a_run_and_a_blocked_publish_can_be_retried(shop, results, tmp_path, read_only):
    before, command = shown(results), ["mine", shop, *STRICTER, "--results", results]
    child, resume = paused(*command)
    assert shown(results) == before
    with held(results, read_only=read_only):
        resume.set()
        ended = child.end()
        assert ended.status == 75
        assert "in use by another process" in ended.stderr
    assert shown(results) == before
    assert cli(*command) == 0
    assert cli("mine", shop, *STRICTER) == 0
    assert shown(results) == shown(shop) != before
    assert query(results, "SELECT count(*) FROM mined.runs") == [(2,)]
    assert leftovers(tmp_path) == []


def test_a_job_that_a_reader_blocked_succeeds_when_retried(shop, results, tmp_path):
    job = tmp_path / "job.toml"
    job.write_text(JOB.format(name="nightly", wait=0))
    with held(results, read_only=True):
        assert cli("run", job) == 75
    assert cli("run", job) == 0
    runs = query(results, "SELECT status, current FROM mined.runs WHERE job = 'nightly' ORDER BY run_id")
    assert runs == [("failed", False), ("published", True)]


@pytest.mark.parametrize("source", [{"table": "sales"}, {"table": "seen"}, {"query": "FROM sales"}], ids=str)
def test_a_source_that_changes_is_read_as_one_snapshot(shop, source):
    """Another connection adds a basket after every statement, so two reads would not agree."""
    with duckdb.connect(shop) as connection, connection.cursor() as till:
        connection.execute("CREATE OR REPLACE TABLE sales AS SELECT *, 1 AS quantity FROM sales WHERE FALSE")
        connection.execute("CREATE VIEW seen AS FROM sales")
        numbers = iter(range(10**6))

        def sell(*_):
            n = next(numbers)
            till.execute(
                f"INSERT INTO sales VALUES ('{n}', 'a', 1), ('{n}', 'b', 1), ('{n}', 'only {n}', 1), ('{n}', 'c', NULL)"
            )

        with after_each_statement(sell):
            summary = basket.connect(connection).mine(**source, min_count=2).summary
        baskets = summary["baskets"]
        assert 2 < baskets < next(numbers)
        assert summary["lines"] == 4 * baskets
        assert {why: lines for why, lines in summary["left_out"].items() if lines} == {"no_quantity": baskets}
        assert connection.execute("SELECT count(*) FROM mined.items").fetchall() == [(baskets + 2,)]
        assert connection.execute("SELECT count, confidence FROM mined.rules").fetchall() == [(baskets, 1)] * 2
