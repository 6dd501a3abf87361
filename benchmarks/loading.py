"""Times basket load on a million order lines: a first load, a nightly load, and its memory under a limit.

    python benchmarks/loading.py [--repeats 3] [--lines 1000000] [online-retail] [all-distinct] [night] [memory]

Each time runs from opening the database file to closing it, imports left out; the best of the repeats counts. What
is compared takes turns, and the tables are checked to hold the same lines. A first load is compared with DuckDB's own
read_csv into a table.
"""

import argparse
import gzip
import multiprocessing
import re
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

import duckdb

from basket.load.command import LoadSettings, load

ONLINE_RETAIL = Path(__file__).resolve().parents[2] / "shared" / "data" / "online_retail.csv.gz"

# Every line has an id and a time of its own, which leaves the least to gain from checking each spelling once.
DISTINCT_LINES = """
    SELECT
        n AS line_id,
        100000 + n // 8 AS order_id,
        'P' || hash(n, 1) % 20000 AS sku,
        1 + hash(n, 2) % 12 AS quantity,
        CAST((hash(n, 3) % 50000) / 100 AS DECIMAL(8, 2)) AS price,
        hash(n // 8) % 60000 AS customer_id,
        TIMESTAMP '2024-01-01' + INTERVAL (n * 17) SECOND AS order_time
    FROM range({lines}) AS lines(n)
"""


def online_retail(path, lines):
    header, *rows = gzip.decompress(ONLINE_RETAIL.read_bytes()).splitlines(keepends=True)
    path.write_bytes(header + b"".join((rows * (lines // len(rows) + 1))[:lines]))


def all_distinct(path, lines):
    duckdb.sql(DISTINCT_LINES.format(lines=lines)).write_csv(str(path))


def year_of_files(folder, lines):
    """A file for each of 366 days, and the glob of them all."""
    folder.mkdir()
    with duckdb.connect() as connection:
        connection.execute(f"CREATE TABLE lines AS {DISTINCT_LINES.format(lines=lines)}")
        for day in range(366):
            of_day = connection.sql(f"FROM lines WHERE line_id // 8 * 366 // {-(-lines // 8)} = {day}")
            of_day.write_csv(str(folder / f"{day:03}.csv"))
    return str(folder / "*.csv")


def with_duckdb(database, file):
    with duckdb.connect(database) as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.execute("CREATE TABLE sales AS FROM read_csv(?)", [str(file)]).fetchall()


def with_basket(database, file, **flags):
    return load(database, LoadSettings(file=file, table="sales", append=True, **flags))


def content(database):
    # basket trims cells and keeps ids as text; otherwise the tables are equal.
    with duckdb.connect(database, read_only=True) as connection:
        cell = "nullif(trim(CAST(COLUMNS(*) AS TEXT)), '')"
        return connection.sql(f"SELECT count(*), sum(hash({cell})) FROM sales").fetchall()


def best_times(folder, repeats, **tools):
    """Each tool is a function, its files, and the database that it starts from, if any."""
    times = {name: [] for name in tools}
    for _ in range(repeats):
        for name, (tool, files, start) in tools.items():
            (database := folder / f"{name}.duckdb").unlink(missing_ok=True)
            if start:
                shutil.copy(start, database)
            started = time.perf_counter(), time.process_time()
            tool(database, files)
            times[name].append((time.perf_counter() - started[0], time.process_time() - started[1]))
    first, second, *_ = (content(folder / f"{name}.duckdb") for name in tools)
    if first != second:
        raise SystemExit("The two tables differ.")
    return {name: tuple(map(min, zip(*pairs, strict=True))) for name, pairs in times.items()}


def compare(title, ours, theirs):
    ratios = f"{ours[0] / theirs[0]:.2f} times (CPU time {ours[1] / theirs[1]:.2f})"
    print(f"  {ours[0]:.2f} s against {theirs[0]:.2f} s for {title}: {ratios}")


def first_load(write, folder, lines, repeats):
    write(file := folder / "lines.csv", lines)
    times = best_times(folder, repeats, ours=(with_basket, file, None), theirs=(with_duckdb, file, None))
    compare("read_csv", times["ours"], times["theirs"])
    ours, theirs = ((folder / f"{name}.duckdb").stat().st_size / 1e6 for name in times)
    print(f"  the database has {ours:.0f} MB with its ledger, against {theirs:.0f} MB")


def night(folder, lines, repeats):
    every_file = year_of_files(folder / "exports", lines)
    *old, new = sorted((folder / "exports").iterdir())
    for _ in range(2):  # as on any night but the second, the old files are older than the last load
        with_basket(year := folder / "year.duckdb", old)
    tools = {"all": (every_file, year), "alone": (new, year), "empty": (new, None)}
    times = best_times(folder, repeats, **{name: (with_basket, *tool) for name, tool in tools.items()})
    compare("the new file alone, into the same table", times["all"], times["alone"])
    compare("the new file alone, into a new database", times["all"], times["empty"])


def peak_megabytes(database, files, limit):
    def resident(kind):
        return int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e3

    before = resident("VmRSS")
    with_basket(database, files, memory_limit=limit)
    return resident("VmHWM") - before


def memory(folder, lines, repeats):
    all_distinct(folder / "lines.csv", 3 * lines)
    loads = {"one file": folder / "lines.csv", "366 files": year_of_files(folder / "exports", 3 * lines)}
    for name, files in loads.items():
        for limit in (None, "300MB"):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                peak = pool.apply(peak_megabytes, (folder / f"{name}-{limit}.duckdb", files, limit))
            print(f"  {3 * lines:,} lines in {name}, limit {limit}: the process grew by {peak:.0f} MB")


WORKLOADS = {
    "online-retail": partial(first_load, online_retail),
    "all-distinct": partial(first_load, all_distinct),
    "night": night,
    "memory": memory,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=" or ".join(WORKLOADS))
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.workloads or WORKLOADS:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            WORKLOADS[name](Path(folder), arguments.lines, arguments.repeats)


if __name__ == "__main__":
    main()
