"""Times mining in PostgreSQL against the textbook's SQL Apriori there, and against fetching the lines for pyfim.

python -m benchmarks.postgres     starts a server of its own, with the default settings but for fsync
"""

from __future__ import annotations

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import duckdb
import fim
import psycopg

import basket
from benchmarks.mining import SIX, Workload, row
from benchmarks.mining_data import path_of
from benchmarks.mining_tools import SLACK
from tests.engines import servers

WORKLOADS = [SIX[1], SIX[3], SIX[0]]


def ours(url: str, workload: Workload, **flags: object) -> int:
    thresholds = {"min_count": workload.min_count, "min_confidence": workload.confidence}
    return basket.connect(url).mine("lines", **thresholds, **flags).summary["rules"]


def fetch_and_pyfim(url: str, workload: Workload) -> int:
    """The rules go back into a table, so that they can be queried as ours can."""
    with psycopg.connect(url) as connection, connection.cursor() as cursor:
        baskets = defaultdict(list)
        for key, item in cursor.execute("SELECT basket_id, item FROM lines"):
            baskets[key].append(item)
        least = Fraction(str(workload.confidence))
        limits = {"supp": -workload.min_count, "conf": 100 * workload.confidence - SLACK, "zmin": 2}
        rules = fim.fpgrowth(baskets.values(), target="r", report="ab", mode="o", **limits)
        rules = [rule for rule in rules if rule[2] >= least * rule[3]]
        cursor.execute("DROP TABLE IF EXISTS rules; CREATE TABLE rules (rhs TEXT, lhs TEXT[], n INT, lhs_n INT)")
        with cursor.copy("COPY rules FROM STDIN") as copy:
            for rhs, lhs, *counts in rules:
                copy.write_row((rhs, list(lhs), *counts))
        return len(rules)


def textbook(url: str, workload: Workload, seconds: float) -> None:
    """Candidates by join and prune; each level is counted by joining them with k copies of the lines. No rules."""
    deadline = time.monotonic() + seconds
    with psycopg.connect(url, autocommit=True) as connection:

        def create(table: str, query: str) -> int:
            connection.execute(f"SET statement_timeout = {max(1, int(1000 * (deadline - time.monotonic())))}")
            return connection.execute(f"CREATE TEMP TABLE {table} AS {query}; ANALYZE {table}".encode()).rowcount

        connection.execute("SET work_mem = '256MB'; SET temp_buffers = '256MB'; SET jit = off")
        frequent = f"HAVING count(*) >= {workload.min_count}"
        create("held", "SELECT DISTINCT basket_id, item FROM lines")
        create("f1", f"SELECT item, row_number() OVER () AS i1 FROM held GROUP BY item {frequent}")
        create("t", "SELECT basket_id, i1 AS item FROM held JOIN f1 USING (item)")
        pairs = "FROM t a JOIN t b ON a.basket_id = b.basket_id AND a.item < b.item"
        found, k = create("f2", f"SELECT a.item AS i1, b.item AS i2 {pairs} GROUP BY 1, 2 {frequent}"), 3
        while found:
            items = [f"a.i{p}" for p in range(1, k)] + [f"b.i{k - 1}"]
            same = " AND ".join(f"a.i{p} = b.i{p}" for p in range(1, k - 1))
            subsets = "".join(
                f" AND ({', '.join(items[:p] + items[p + 1 :])}) IN (SELECT * FROM f{k - 1})" for p in range(k - 2)
            )
            join = f"FROM f{k - 1} a JOIN f{k - 1} b ON {same} WHERE a.i{k - 1} < b.i{k - 1}{subsets}"
            create(f"c{k}", f"SELECT {', '.join(items)} AS i{k} {join}")
            copies = " ".join(
                f"JOIN t t{p} ON t{p}.item = i{p} AND t{p}.basket_id = t1.basket_id" for p in range(1, k + 1)
            )
            columns = ", ".join(f"i{p}" for p in range(1, k + 1))
            found = create(f"f{k}", f"SELECT {columns} FROM c{k} {copies} GROUP BY {columns} {frequent}")
            k += 1


def best_of(repeats: int, job: Callable[[], int | None]) -> tuple[float, int | None]:
    timings = []
    for _ in range(repeats):
        started = time.perf_counter()
        rules = job()
        timings.append(time.perf_counter() - started)
    return min(timings), rules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--patience", type=float, default=15, help="the textbook's timeout, in multiples of our time")
    options = parser.parse_args()
    row("data, min count", "in place", "without judging", "streamed", "pyfim", "textbook", "÷ pyfim", "textbook ÷")
    with servers.postgres() as server:
        for number, workload in enumerate(WORKLOADS):
            server.sql(f"CREATE DATABASE shop_{number}")
            url = server.url(f"shop_{number}")
            with duckdb.connect(path_of(workload.data), read_only=True) as connection:
                servers.copy_to_postgres(url, "lines", connection.table("lines").to_arrow_table())
            jobs = [
                partial(ours, url, workload, name="in place"),
                partial(ours, url, workload, name="plain", examine="none"),
                partial(ours, url, workload, name="streamed", stream=True),
                partial(fetch_and_pyfim, url, workload),
            ]
            times, rules = zip(*(best_of(options.repeats, job) for job in jobs), strict=True)
            if len(set(rules)) > 1:
                raise SystemExit(f"The numbers of rules of {workload} differ: {rules}")
            limit = options.patience * times[0]
            try:
                slow, over = best_of(1, partial(textbook, url, workload, limit))[0], ""
            except psycopg.errors.QueryCanceled:
                slow, over = limit, "over "
            ratios = f"{times[0] / times[3]:.1f} ({times[1] / times[3]:.1f})", f"{over}{slow / times[0]:.0f}"
            row(workload, *(f"{seconds:.1f} s" for seconds in times), f"{over}{slow:.0f} s", *ratios)


if __name__ == "__main__":
    main()
