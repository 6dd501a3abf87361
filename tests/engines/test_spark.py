"""What is particular to Spark: Connect, Parquet, partitions, and a worker that dies."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from basket.cli import main
from basket.db.connect import open_database
from basket.db.quoting import Sql
from tests.engines.places import Place, assert_brute_force, lines_of, odd_baskets

LIMITS = {"min_count": 30, "min_confidence": 0.6, "max_length": 3, "max_rhs": 2, "examine": "none"}
HOSTILE = {
    "spark.sql.ansi.enabled": "false",
    "spark.sql.caseSensitive": "true",
    "spark.sql.groupByAliases": "false",
    "spark.sql.groupByOrdinal": "false",
    "spark.sql.orderByOrdinal": "false",
    "spark.sql.parser.escapedStringLiterals": "true",
    "spark.sql.parser.quotedRegexColumnNames": "true",
    "spark.sql.session.timeZone": "Pacific/Chatham",
    "spark.sql.shuffle.partitions": "3",
    "spark.sql.sources.default": "csv",
}


@pytest.fixture
def in_parts(monkeypatch):
    monkeypatch.setattr("basket.mining.bitmaps.ENTRIES_PER_PART", 2_500)
    monkeypatch.setattr("basket.mining.apriori.MANY_TRIPLES", 10)


@pytest.fixture
def hostile(spark_session):
    earlier = {name: spark_session.conf.get(name) for name in HOSTILE}
    for name, value in HOSTILE.items():
        spark_session.conf.set(name, value)
    yield
    for name, value in earlier.items():
        spark_session.conf.set(name, value)


def basket_command(*arguments):
    assert main(list(map(str, arguments))) == 0


def assert_exact(place, *counted_by):
    assert_brute_force(place, odd_baskets(), 30, 0.6, max_rhs=2, max_length=3)
    levels = json.loads(place.view("runs").summary[0])["levels"]
    assert tuple(level["counted_by"] for level in levels[1:3]) == counted_by


def test_the_command_line_mines_parquet_and_exports_through_connect(spark_session, spark_port, tmp_path, in_parts):
    url, file, results = f"sc://127.0.0.1:{spark_port}", tmp_path / "sales.parquet", tmp_path / "results.duckdb"
    pq.write_table(lines_of(odd_baskets()), file)
    flags = LIMITS | {"pairs": "split", "bitmaps": "projected", "table": file, "results": results}
    basket_command("mine", url, *(f"--{name.replace('_', '-')}={value}" for name, value in flags.items()))
    assert_exact(Place(results), "split", "projected")
    basket_command("export", results, "--to", url, "--into", "connected_rules")
    assert spark_session.table("connected_rules").count() == len(Place(results).view("rules"))


def test_no_step_funnels_the_lines_and_an_odd_session_is_left_as_it_was(spark, monkeypatch, in_parts, hostile):
    from basket.db.spark.database import Spark

    session, plans, fill = spark.target, {}, Spark._fill

    def explained_fill(database, table, select, appends):
        plans[re.sub(r"basket_work_\d+_", "", table)] = session.sql("EXPLAIN " + select).first()[0]
        return fill(database, table, select, appends=appends)

    monkeypatch.setattr(Spark, "_fill", explained_fill)
    frame = session.createDataFrame(lines_of(odd_baskets())).repartition(3)
    spark.mine(frame, pairs="bitmaps", bitmaps="global", **LIMITS)
    assert {name: session.conf.get(name) for name in HOSTILE} == HOSTILE
    assert not [row.tableName for row in session.sql("SHOW TABLES LIKE 'basket_*'").collect()]
    assert_exact(spark, "bitmaps", "global")
    # Only items are numbered in one partition, once their lines are counted. A sample of the lines goes there too.
    funnels = {table for table, plan in plans.items() if re.search("SinglePartition", plan)}
    assert {"codes"} <= funnels <= {"codes", "level_1", "first_rows"}
    assert {"baskets", "global_bitmaps", "candidates"} <= plans.keys()


def test_work_tables_have_the_catalogs_own_format(spark_session):
    spark_session.conf.set("spark.sql.sources.default", "orc")
    try:
        with open_database(spark_session, "read") as database:
            database.materialize(Sql("SELECT 1 AS `Order ID`"))
            (stored,) = spark_session.sql("SHOW TABLES LIKE 'basket_*'").where("NOT isTemporary").collect()
            assert "USING orc" in spark_session.sql(f"SHOW CREATE TABLE {stored.tableName}").first()[0]
    finally:
        spark_session.conf.unset("spark.sql.sources.default")


def test_results_are_exact_though_a_worker_is_killed(spark_session, tmp_path):
    pq.write_table(lines_of(odd_baskets()), tmp_path / "sales.parquet")
    command = [sys.executable, "-m", "tests.engines.standalone", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr[-3000:]
    assert json.loads(done.stdout.splitlines()[-1]) == {"killed": True, "executors": 1}
    assert_brute_force(Place(tmp_path / "results.duckdb"), odd_baskets(), 30, 0.6, max_length=3)
