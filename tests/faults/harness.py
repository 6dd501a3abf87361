"""Real processes for the fault tests, and small databases to aim them at."""

import logging
import multiprocessing
import multiprocessing.util
import os
import random
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pytest

from basket.cli import main
from basket.db.duckdb.dialect import DUCKDB
from basket.db.templates import all_rows, written

# Forked from a server that has imported everything, a process starts in milliseconds.
PROCESSES = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
PROCESSES.set_forkserver_preload(
    [__name__, "basket.jobs.runner", "basket.mine", "basket.load.command", "alembic.command"]
)
PATIENCE = 90
written(all_rows("sales"), DUCKDB)  # places the cache of compiled templates before a test changes TMPDIR
multiprocessing.util.get_temp_dir()  # places the server's socket, whose path must be short, likewise

MINE = ["--table", "sales", "--min-count", "8", "--min-confidence", "0.3", "--examine", "none"]
ENDLESS = (
    "SELECT hash(range) % 5 AS order_id, hash(range, 1) % 3 AS sku FROM range(1000000000000) WHERE hash(range) = 1"
)


def cannot_run(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def write_lines(file, baskets, seed=0):
    chance = random.Random(seed)
    lines = [f"o{n},s{item}\n" for n in baskets for item in chance.sample(range(14), chance.randint(1, 5))]
    Path(file).write_text("order_id,sku\n" + "".join(lines))
    return file


def make_shop(path, baskets=300):
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(path) as connection:
        file = write_lines(Path(folder) / "lines.csv", range(baskets))
        connection.execute("CREATE TABLE sales AS FROM read_csv(?)", [str(file)])
    return path


def query(path, sql):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.execute(sql).fetchall()


def shown(path):
    """What a reader sees of the mining results; None if there are none."""
    with duckdb.connect(path, read_only=True) as connection:
        if not connection.execute("FROM duckdb_schemas() WHERE schema_name = 'mined'").fetchall():
            return None
        views = {"rules": "lhs, rhs, count, baskets", "itemsets": "items, count", "items": "item, count"}
        rows = [connection.execute(f"SELECT {c} FROM mined.{v} ORDER BY ALL").fetchall() for v, c in views.items()]
    return rows if any(rows) else None


def leftovers(folder):
    return sorted(path.name for path in Path(folder).rglob("*") if "basket-scratch" in path.name)


def cli(*arguments):
    return main(list(map(str, arguments)))


class OnStatement(logging.Handler):
    """Calls `action(seconds, first line)` after each SQL statement."""

    def __init__(self, action):
        super().__init__()
        self.action = action

    def emit(self, record):
        self.action(*record.args)


@contextmanager
def after_each_statement(action):
    logger, handler = logging.getLogger("basket.sql"), OnStatement(action)
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
        logger.propagate = True


@dataclass
class Ended:
    status: int
    stderr: str


def _child(arguments, environment, setup, pipe):
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    with open(os.devnull, "w") as sys.stdout, open(os.dup(pipe.fileno()), "w", buffering=1) as sys.stderr, setup():
        status = cli(*arguments)
    os._exit(status)


class Child:
    """A basket command in a process of its own. `setup` gives a context that it runs in."""

    def __init__(self, *arguments, setup=nullcontext):
        self._output, theirs = PROCESSES.Pipe(duplex=False)
        self.process = PROCESSES.Process(target=_child, args=(arguments, dict(os.environ), setup, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def end(self):
        self.process.join(PATIENCE)
        if self.process.is_alive():
            self.process.kill()
            pytest.fail("the command did not end")
        with open(os.dup(self._output.fileno())) as output:
            return Ended(self.process.exitcode, output.read())


@contextmanager
def pausing(line, reached, resume):
    """A child's setup: stop once, after the statement whose first line has that text."""

    def pause(_seconds, first_line):
        if line in first_line and not reached.is_set():
            reached.set()
            assert resume is None or resume.wait(PATIENCE)

    with after_each_statement(pause):
        yield


@contextmanager
def held(path, *, read_only):
    """Another process has the database open, as an analyst's tool would."""
    code = f"import duckdb, sys; c = duckdb.connect(sys.argv[1], {read_only}); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", code, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        yield holder


@contextmanager
def no_file_above(size):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    yield


@contextmanager
def on_spill(action, setup=nullcontext):
    """A child's setup: call `action` with the first spill file that is seen."""

    def look(*_):
        found.extend(Path(tempfile.gettempdir()).glob("basket-scratch-*/*"))
        if found and not acted:
            acted.append(action(found[0]))

    found, acted = [], []
    with setup(), after_each_statement(look):
        yield
    assert acted, "nothing spilled"


def die(_file):
    os.kill(os.getpid(), signal.SIGKILL)


def one_error(ended):
    assert "Traceback" not in ended.stderr
    (message,) = [line for line in ended.stderr.splitlines() if line.startswith("Error: ")]
    return message
