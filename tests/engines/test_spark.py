"""What is particular to Spark: Connect, Parquet, partitions, and a worker that dies."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq

from tests.engines.places import Place, assert_brute_force, lines_of, odd_baskets


def basket_command(*arguments):
    done = subprocess.run([sys.executable, "-m", "basket", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_command_line_mines_parquet_and_exports_through_spark_connect(spark_session, spark_port, tmp_path):
    url, file, results = f"sc://127.0.0.1:{spark_port}", tmp_path / "sales.parquet", tmp_path / "results.duckdb"
    pq.write_table(lines_of(odd_baskets()), file)
    limits = ["--min-count", 30, "--min-confidence", 0.6, "--max-length", 3, "--examine", "none"]
    basket_command("mine", url, "--table", file, "--results", results, *limits)
    assert_brute_force(Place(results), odd_baskets(), 30, 0.6, max_length=3)
    basket_command("export", results, "--to", url, "--into", "connected_rules")
    assert spark_session.table("connected_rules").count() == len(Place(results).view("rules"))


def test_no_step_funnels_the_lines_and_the_session_is_left_as_it_was(spark, spark_session, monkeypatch):
    from basket.db.spark.database import Spark

    plans, fill = {}, Spark._fill

    def explained_fill(database, table, select, appends):
        plans[re.sub(r"basket_work_\d+_", "", table)] = spark_session.sql("EXPLAIN " + select).first()[0]
        return fill(database, table, select, appends=appends)

    monkeypatch.setattr(Spark, "_fill", explained_fill)
    spark_session.conf.set("spark.sql.ansi.enabled", "false")
    frame = spark_session.createDataFrame(lines_of(odd_baskets())).repartition(3)
    spark.mine(frame, min_count=30, min_confidence=0.6, max_length=3, examine="none")
    assert spark_session.conf.get("spark.sql.ansi.enabled") == "false"
    spark_session.conf.unset("spark.sql.ansi.enabled")
    assert not [table.name for table in spark_session.catalog.listTables() if table.name.startswith("basket_")]
    assert_brute_force(spark, odd_baskets(), 30, 0.6, max_length=3)
    # Only items are numbered in one partition, once their lines are counted.
    funnels = {table for table, plan in plans.items() if re.search("SinglePartition", plan)}
    assert {"codes"} <= funnels <= {"codes", "level_1"}
    assert {"baskets", "global_bitmaps", "candidates"} <= plans.keys()


def test_results_are_exact_though_a_worker_is_killed(spark_session, tmp_path):
    pq.write_table(lines_of(odd_baskets()), tmp_path / "sales.parquet")
    command = [sys.executable, "-m", "tests.engines.standalone", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr[-3000:]
    assert json.loads(done.stdout.splitlines()[-1]) == {"killed": True, "executors": 1}
    assert_brute_force(Place(tmp_path / "results.duckdb"), odd_baskets(), 30, 0.6, max_length=3)
