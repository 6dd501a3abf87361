"""dbt and a plain client, both on DuckDB 1.4, with the files that basket writes."""

import lzma
import os
import pickle
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd

import basket
from tests.db.small_shop import add_tables, keeps_order, publish_runs, questions
from tests.engines.places import assert_same

ROOT = Path(__file__).parents[2]
CLIENT = """
import duckdb, pickle, sys
assert duckdb.__version__.startswith("1.4.")
connection = duckdb.connect(sys.argv[1], read_only=True)
pickle.dump([connection.execute(question).fetchall() for question in sys.argv[2:]], sys.stdout.buffer)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, **options)
    assert done.returncode == 0, (done.stdout[-3000:] + done.stderr[-3000:]).decode(errors="replace")
    return done.stdout


def assert_old_client_agrees(dbt_programs, file, source, asked):
    answers = pickle.loads(run(dbt_programs / "python", "-c", CLIENT, file, *asked))
    with duckdb.connect(source, read_only=True) as connection:
        for question, found in zip(asked, answers, strict=True):
            names = [column[0] for column in connection.execute(question).description]
            frames = (pd.DataFrame(rows, columns=names) for rows in (found, connection.fetchall()))
            assert_same(*frames, question, ordered=keeps_order(question))


def test_duckdb_1_4_reads_every_view_and_macro_of_a_new_file(dbt_programs, tmp_path):
    file, first = tmp_path / "shop.duckdb", tmp_path / "first.csv"
    first.write_text("order_id,sku\n1,a\n")
    basket.connect(file).load(first, "first")
    with duckdb.connect(file) as connection:
        add_tables(connection)
        publish_runs(basket.connect(connection))
        asked = questions(connection)
    assert_old_client_agrees(dbt_programs, file, file, asked)


def test_the_manuals_command_converts_a_file_of_0_1_0(dbt_programs, tmp_path):
    old, new = tmp_path / "shop.duckdb", tmp_path / "converted.duckdb"
    old.write_bytes(lzma.decompress((ROOT / "tests/fixtures/results-0.1.0.duckdb.xz").read_bytes()))
    (command,) = re.findall(r"^python (-c .*STORAGE_VERSION.*)", (ROOT / "docs/engines.md").read_text(), re.MULTILINE)
    basket.connect(old).runs()
    run(sys.executable, *shlex.split(command), cwd=tmp_path)
    with duckdb.connect(old, read_only=True) as connection:
        asked = [question for question in questions(connection) if not question.endswith(")")]
    assert_old_client_agrees(dbt_programs, new, old, asked)


def test_the_dbt_example(dbt_programs, tmp_path):
    project = shutil.copytree(
        ROOT / "examples/dbt", tmp_path / "dbt", ignore=shutil.ignore_patterns(".venv", "*.duckdb")
    )
    path = os.pathsep.join(map(str, (dbt_programs, Path(sys.executable).parent, os.environ["PATH"])))
    options = {"cwd": project, "env": os.environ | {"PATH": path}}
    run("basket", "demo", "shop.duckdb", **options)
    run("./run.sh", **options)
    run("dbt", "source", "freshness", **options)
    db = basket.connect(project / "shop.duckdb")
    assert len(db.sql("FROM cross_sell WHERE bought = 'Gin' AND offer = 'Tonic water'")) == 1
    customers = db.sql("SELECT DISTINCT customer_id FROM order_lines WHERE quantity > 0").customer_id.dropna()
    assert set(db.sql("FROM customer_segments").customer_id) == set(customers.astype(str))
    assert "\n".join((project / "run.sh").read_text().splitlines()[3:]) in (ROOT / "docs/dbt.md").read_text()
