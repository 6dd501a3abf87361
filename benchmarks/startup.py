"""Times `basket mine` on 10 baskets against importing duckdb and sqlalchemy.

python -m benchmarks.startup
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

REPEATS = 7


def seconds(*arguments: object) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        clean, used = Path(folder) / "clean.duckdb", Path(folder) / "used.duckdb"
        with duckdb.connect(clean) as connection:
            connection.execute(
                "CREATE TABLE sales AS SELECT range // 3 AS order_id, hash(range) % 6 AS sku FROM range(30)"
            )
        mine = ["-m", "basket", "mine", used, "--table", "sales"]
        jobs = {
            "import duckdb, sqlalchemy": ["-c", "import duckdb, sqlalchemy"],
            "basket --help": ["-m", "basket", "--help"],
            "basket mine, first use of the database": mine,
            "basket mine, later": mine,
        }
        for _ in range(REPEATS):
            shutil.copy(clean, used)
            for name, arguments in jobs.items():
                times.setdefault(name, []).append(seconds(*arguments))
    imports = min(times["import duckdb, sqlalchemy"])
    for name, taken in times.items():
        print(f"| {name} | {min(taken):.2f} s | {min(taken) / imports:.2f} |")


if __name__ == "__main__":
    main()
