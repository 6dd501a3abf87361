"""Times basket load against DuckDB's own read_csv into a table, on a million order lines.

    python benchmarks/loading.py [--repeats 3] [--lines 1000000] [WORKLOAD ...]

Each time runs from opening a new database file to closing it, imports left out; the best of the repeats counts.
The two tools take turns, and their tables are checked to hold the same lines.
"""

import argparse
import gzip
import tempfile
import time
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


WORKLOADS = {"online-retail": online_retail, "all-distinct": all_distinct}


def with_duckdb(database, file):
    with duckdb.connect(database) as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.execute("CREATE TABLE sales AS FROM read_csv(?)", [str(file)]).fetchall()


def with_basket(database, file):
    load(database, LoadSettings(file=file, table="sales"))


def content(database):
    # basket trims cells and keeps ids as text; otherwise the tables are equal.
    with duckdb.connect(database, read_only=True) as connection:
        cell = "nullif(trim(CAST(COLUMNS(*) AS TEXT)), '')"
        return connection.sql(f"SELECT count(*), sum(hash({cell})) FROM sales").fetchall()


def measure(folder, file, repeats):
    seconds = {with_duckdb: [], with_basket: []}
    databases = {tool: folder / f"{tool.__name__}.duckdb" for tool in seconds}
    for _ in range(repeats):
        for tool, database in databases.items():
            database.unlink(missing_ok=True)
            started = time.perf_counter()
            tool(database, file)
            seconds[tool].append(time.perf_counter() - started)
    if content(databases[with_duckdb]) != content(databases[with_basket]):
        raise SystemExit("The two tables differ.")
    return min(seconds[with_duckdb]), min(seconds[with_basket])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=" or ".join(WORKLOADS))
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print(f"{'workload':<15}{'read_csv':>10}{'basket':>10}{'ratio':>8}")
    for name in arguments.workloads or WORKLOADS:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "lines.csv"
            WORKLOADS[name](file, arguments.lines)
            theirs, ours = measure(Path(folder), file, arguments.repeats)
        print(f"{name:<15}{theirs:>9.2f}s{ours:>9.2f}s{ours / theirs:>8.2f}")


if __name__ == "__main__":
    main()
