"""Times mining on Spark against Spark's FPGrowth in the same session, and checks that the itemsets are equal.

python -m benchmarks.spark [DATA ...]     data: retail10m, online10m, zipf10m
"""

from __future__ import annotations

import argparse
import json
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import duckdb
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import SparkSession

import basket
from benchmarks.mining import LARGE, Workload, row
from benchmarks.mining_data import path_of
from tests.engines.servers import spark_builder

Itemsets = dict[tuple[str, ...], int]


def ours(spark: SparkSession, file: Path, workload: Workload, **flags: Any) -> Itemsets:
    with basket.connect(spark, results=duckdb.connect()) as db:
        db.mine(str(file), min_count=workload.min_count, min_confidence=workload.confidence, **flags)
        return {tuple(found.items): found.count for found in db.itemsets().itertuples()}


def fp_growth(spark: SparkSession, file: Path, workload: Workload) -> Itemsets:
    baskets = spark.sql(f"SELECT collect_set(item) AS items FROM parquet.`{file}` GROUP BY basket_id").cache()
    support = (workload.min_count - 0.5) / baskets.count()
    model = FPGrowth(minSupport=support, minConfidence=workload.confidence).fit(baskets)
    itemsets = model.freqItemsets.cache().collect()
    model.associationRules.toArrow()
    spark.catalog.clearCache()
    return {tuple(sorted(found.items)): found.freq for found in itemsets}


def shuffled_megabytes(spark: SparkSession) -> float:
    context = spark.sparkContext
    with urlopen(f"{context.uiWebUrl}/api/v1/applications/{context.applicationId}/executors") as page:
        return sum(executor["totalShuffleWrite"] for executor in json.load(page)) / 2**20


def measure(spark: SparkSession, job: Callable[[], Itemsets], timeout: float) -> tuple[float, float, Itemsets]:
    timer = threading.Timer(timeout, spark.sparkContext.cancelAllJobs)
    before, started = shuffled_megabytes(spark), time.perf_counter()
    timer.start()
    try:
        itemsets = job()
    finally:
        timer.cancel()
    return time.perf_counter() - started, shuffled_megabytes(spark) - before, itemsets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="*", default=["retail10m"])
    parser.add_argument("--timeout", type=float, default=900, help="seconds for one job")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings = {"spark.driver.memory": "10g", "spark.ui.enabled": "true"}
        settings["spark.serializer"] = "org.apache.spark.serializer.KryoSerializer"  # for FPGrowth's trees
        spark = spark_builder(folder, "local[*]", **settings).getOrCreate()
        spark.sparkContext.setLogLevel("ERROR")

        def jobs(workload: Workload) -> list[Callable[[], Itemsets]]:
            file = folder / f"{workload.data}.parquet"
            with duckdb.connect(path_of(workload.data), read_only=True) as connection:
                connection.table("lines").write_parquet(str(file))
            given = spark, file, workload
            return [partial(ours, *given), partial(ours, *given, examine="none"), partial(fp_growth, *given)]

        for job in jobs(Workload("retail", 2_000))[::2]:  # warms the JVM up for both
            job()
        row("data, min count", "basket", "without judging", "FPGrowth", "÷ FPGrowth", "without judging ÷ FPGrowth")
        for workload in (workload for workload in LARGE if workload.data in options.data):
            seconds, megabytes, itemsets = zip(
                *(measure(spark, job, options.timeout) for job in jobs(workload)), strict=True
            )
            if not itemsets[0] == itemsets[1] == itemsets[2]:
                raise SystemExit(f"The itemsets of {workload} differ.")
            cells = (f"{time:.0f} s, {size:,.0f} MB shuffled" for time, size in zip(seconds, megabytes, strict=True))
            row(workload, *cells, *(f"{time / seconds[2]:.2f}" for time in seconds[:2]))
        spark.stop()


if __name__ == "__main__":
    main()
