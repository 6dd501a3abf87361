import os
import signal
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial

import duckdb
import pytest

import basket
from tests.faults.harness import ENDLESS, PATIENCE, PROCESSES, Child, cli, leftovers, pausing, query, shown

STOPS_WITHIN = 2


def stopped(child, started, number):
    assert started.wait(PATIENCE)
    time.sleep(0.7)
    sent = time.monotonic()
    os.kill(child.process.pid, number)
    ended = child.end()
    assert time.monotonic() - sent < STOPS_WITHIN
    return ended


@contextmanager
def in_a_terminal(line, started):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
    with pausing(line, started, None):
        yield


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(
    "command", [["mine"], ["segment", "--id", "order_id", "--features", "sku"]], ids=["mine", "segment"]
)
def test_a_signal_stops_a_long_statement(mined_shop, tmp_path, number, command):
    before, started = shown(mined_shop), PROCESSES.Event()
    child = Child(*command, mined_shop, "--query", ENDLESS, setup=partial(in_a_terminal, "only the columns", started))
    ended = stopped(child, started, number)
    assert ended.status == 128 + number
    assert ended.stderr.endswith("Interrupted. Earlier results are unchanged.\n")
    assert shown(mined_shop) == before
    assert query(mined_shop, "SELECT error FROM mined.runs WHERE status = 'failed'") == [("Interrupted.",)]
    assert leftovers(tmp_path) == []


def test_a_stopped_job_is_recorded(shop, tmp_path):
    job, started = tmp_path / "job.toml", PROCESSES.Event()
    job.write_text(f'name = "n"\nsource = "shop.duckdb"\n[mine]\nquery = "{ENDLESS}"')
    child = Child("run", job, setup=partial(in_a_terminal, "only the columns", started))
    assert stopped(child, started, signal.SIGTERM).status == 143
    job.write_text('name = "n"\nsource = "shop.duckdb"\n[mine]\ntable = "sales"\nmin_count = 9')
    assert cli("run", job) == 0
    assert query(shop, "SELECT error FROM mined.runs ORDER BY run_id") == [("Interrupted.",), (None,)]


def interrupt_a_notebook():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    connection = duckdb.connect()
    connection.execute("CREATE TEMP TABLE own AS SELECT range // 3 AS order_id, range % 5 AS sku FROM range(90)")
    connection.execute("SET threads = 1; SET disabled_optimizers = 'top_n'")
    state = (
        "SELECT name, value FROM duckdb_settings() UNION ALL SELECT table_name, '' FROM duckdb_tables() WHERE temporary"
    )
    state += " UNION ALL SELECT view_name, '' FROM duckdb_views() WHERE temporary AND NOT internal"
    before = connection.execute(state).fetchall()

    threading.Timer(1.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        basket.connect(connection).mine(query=ENDLESS, threads=2, memory_limit="300MB")
    assert connection.execute(state).fetchall() == before

    # Now between statements, at every tenth, when work tables exist and transactions are open.
    from tests.faults.harness import after_each_statement

    statements = []
    with after_each_statement(lambda *_: statements.append(None)):
        basket.connect(connection, schema="other").mine("own", min_count=2)
    for position in range(3, len(statements) - 25, 10):
        countdown = iter(range(position, -1000, -1))
        with (
            after_each_statement(lambda *_, left=countdown: next(left) or signal.raise_signal(signal.SIGINT)),
            pytest.raises(KeyboardInterrupt),
        ):
            basket.connect(connection).mine("own", min_count=2)
        assert connection.execute(state).fetchall() == before
    assert basket.connect(connection).mine("own", min_count=2).summary["rules"]
    sys.exit(0)


def test_ctrl_c_leaves_a_live_connection_as_it_was():
    process = PROCESSES.Process(target=interrupt_a_notebook, daemon=True)
    process.start()
    process.join(PATIENCE)
    assert process.exitcode == 0
