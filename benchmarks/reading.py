"""Times reading a run of 1.6 million rules against the same queries on a flat table with names.

python -m benchmarks.reading
"""

from __future__ import annotations

import tempfile
import timeit
from pathlib import Path

import duckdb

import basket
from benchmarks.mining_data import path_of

QUERIES = {
    "top 20 by lift": "SELECT * FROM {} ORDER BY lift DESC LIMIT 20",
    "all with a rare item": "SELECT * FROM {} WHERE list_contains(lhs, '21') OR list_contains(rhs, '21')",
    "all with a common item": "SELECT * FROM {} WHERE list_contains(lhs, '58') OR list_contains(rhs, '58')",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "results.duckdb"
        query = "SELECT *, 'square ' || item AS description FROM lines"
        basket.connect(path_of("chess"), results=results).mine(query=query, min_count=1918, min_confidence=0.9)
        with duckdb.connect(results) as connection:
            connection.execute("SET enable_progress_bar = false; CREATE TABLE flat AS FROM mined.rules; CHECKPOINT")
            for name, sql in QUERIES.items():
                ours, flat = (seconds(connection, sql.format(table)) for table in ("mined.rules", "flat"))
                rows = connection.sql(sql.format("flat")).to_arrow_table().num_rows
                print(f"| {name} | {rows:,} | {ours * 1000:.0f} ms | {flat * 1000:.0f} ms | {ours / flat:.2f} |")


def seconds(connection: duckdb.DuckDBPyConnection, sql: str) -> float:
    return min(timeit.repeat(lambda: connection.sql(sql).to_arrow_table(), number=1, repeat=4))


if __name__ == "__main__":
    main()
