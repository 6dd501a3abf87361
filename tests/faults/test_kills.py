"""kill -9 at 50 seeded moments of a job."""

import os
import random
import shutil
import signal
import threading
import time
from contextlib import contextmanager
from functools import partial

import pytest

from tests.faults.harness import Child, after_each_statement, cli, leftovers, make_shop, query, shown, write_lines

JOB = """
name = "nightly"
source = "shop.duckdb"
{results}
table = "sales"
[load]
file = "*.csv"
[mine]
min_count = 8
min_confidence = 0.3
examine = "none"
"""
SALES = "FROM sales ORDER BY ALL"


@contextmanager
def killed(after_statements, delay):
    timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL))
    done = []

    def count(*_):
        done.append(None)
        if len(done) == after_statements:
            timer.start()

    with after_each_statement(count):
        yield
    timer.join()


def phases(statements):
    """The positions of each phase's statements."""
    lines = [line for _, line in statements]
    commits = [at for at, line in enumerate(lines) if line == "COMMIT"]
    first_row = next(at for at, line in enumerate(lines) if "Stores one table of a run" in line)
    begin = max(at for at, line in enumerate(lines[:first_row]) if line == "BEGIN")
    return {
        "load": range(1, commits[0] + 2),
        "mine": range(commits[0] + 2, begin),
        "migration": range(begin, first_row),
        "publish": range(first_row, len(lines) + 1),
    }


@pytest.mark.parametrize(
    ("apart", "first_run", "kills"),
    [
        (False, False, {"load": 10, "mine": 5, "publish": 10}),
        (False, True, {"migration": 6, "publish": 2}),
        (True, False, {"mine": 3, "publish": 6}),
        (True, True, {"migration": 6, "publish": 2}),
    ],
    ids=["one file", "one file, first run", "results apart", "results apart, first run"],
)
def test_a_kill_leaves_the_whole_earlier_run_or_the_whole_new_one(tmp_path, apart, first_run, kills):
    start, folder = tmp_path / "start", tmp_path / "job"
    job, shop = folder / "job.toml", folder / "shop.duckdb"
    results = folder / "results.duckdb" if apart else shop

    def state():
        return query(shop, SALES), shown(results) if results.exists() else None

    folder.mkdir()
    job.write_text(JOB.format(results='results = "results.duckdb"' if apart else ""))
    make_shop(shop)
    write_lines(folder / "new.csv", range(1000, 1100))
    if not first_run:
        assert cli("run", job, "--step", "mine") == 0
    before = state()
    shutil.copytree(folder, start)
    statements = []
    with after_each_statement(lambda *statement: statements.append(statement)):
        assert cli("run", job) == 0
    after, files = state(), sorted(os.listdir(folder))
    assert before[0] != after[0] and before[1] != after[1]

    chance, seen = random.Random(f"{apart} {first_run}"), []
    for phase, count in kills.items():
        positions = phases(statements)[phase]
        # Spread over the phase, and always at its end, where the commit and the checkpoint are.
        for position in [*chance.sample(positions[:-3], count - 2), *chance.sample(positions[-3:], 2)]:
            delay = chance.uniform(0, statements[position][0] if position < len(statements) else 0.03)
            shutil.rmtree(folder)
            shutil.copytree(start, folder)
            assert Child("run", job, setup=partial(killed, position, delay)).end().status == -signal.SIGKILL
            seen.append(state())
            assert seen[-1] in (before, (after[0], before[1]), after), (phase, position)
            assert cli("run", job) == 0
            assert state() == after
            assert (sorted(os.listdir(folder)), leftovers(tmp_path)) == (files, [])
    assert any(state[1] == before[1] for state in seen)


@pytest.mark.parametrize("delay", [0.004, 0.008, 0.012, 0.016, 0.02, 0.03])
def test_a_kill_while_the_file_is_made_leaves_none_or_a_whole_one(tmp_path, delay):
    load = ["load", tmp_path / "new.duckdb", write_lines(tmp_path / "a.csv", range(9)), "--table", "sales", "--append"]
    Child(*load, setup=partial(killed_after_connect, delay)).end()
    assert cli(*load) == 0
    assert query(tmp_path / "new.duckdb", "SELECT count(DISTINCT order_id) FROM sales") == [(9,)]
    assert leftovers(tmp_path) == []


@contextmanager
def killed_after_connect(delay):
    import duckdb

    connect = duckdb.connect

    def connect_and_die(*arguments, **keywords):
        threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL)).start()
        return connect(*arguments, **keywords)

    duckdb.connect = connect_and_die
    yield
    time.sleep(1)


def test_the_next_job_records_that_one_was_killed(tmp_path, shop):
    job = tmp_path / "job.toml"
    job.write_text(JOB.format(results=""))
    Child("run", job, "--step", "mine", setup=partial(killed, 15, 0)).end()
    assert cli("run", job, "--step", "mine") == 0
    runs = query(shop, "SELECT kind, job, status, error LIKE '%killed%' FROM mined.runs ORDER BY run_id")
    assert runs == [("mine", "nightly", "failed", True), ("mine", "nightly", "published", None)]
