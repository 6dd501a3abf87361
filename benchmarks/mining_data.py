"""The data of the mining benchmarks: DuckDB files with one table, lines(basket_id, item), made on first use."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
CACHE = Path(os.environ.get("BASKET_BENCHMARK_DATA", Path(tempfile.gettempdir()) / "basket-benchmark-data"))


def _fimi(name: str, connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(
        """
        CREATE TABLE lines AS
        SELECT basket_id, unnest(string_split(trim(line), ' ')) AS item
        FROM (
            SELECT row_number() OVER () AS basket_id, line
            FROM read_csv(?, columns = {'line': 'TEXT'}, delim = '|', header = false, auto_detect = false)
        )
        """,
        [str(SHARED / "fimi" / f"{name}.dat.gz")],
    )


def _online_retail(connection: duckdb.DuckDBPyConnection) -> None:
    # No invoice has both a sale and a return of one item, so this equals netting the quantities.
    connection.execute(
        """
        CREATE TABLE lines AS
        SELECT InvoiceNo AS basket_id, StockCode AS item
        FROM read_csv(?, all_varchar = true)
        WHERE CAST(Quantity AS INTEGER) > 0
        """,
        [str(SHARED / "online_retail.csv.gz")],
    )


def _journey(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(
        "CREATE TABLE lines AS SELECT basket_id, CAST(product_id AS TEXT) AS item FROM read_parquet(?)",
        [str(SHARED / "journey" / "sales.parquet")],
    )


def _repeated(name: str, lines: int, connection: duckdb.DuckDBPyConnection) -> None:
    """Copies with fresh basket ids, each without a random tenth of its lines."""
    connection.execute(f"ATTACH '{path_of(name)}' AS original (READ_ONLY)")
    connection.execute(
        """
        CREATE TEMP TABLE once AS
        SELECT row_number() OVER (ORDER BY basket_id, item) AS line, dense_rank() OVER (ORDER BY basket_id) AS id, item
        FROM original.lines ORDER BY line;
        CREATE TABLE lines (basket_id BIGINT, item TEXT)
        """
    )
    ((size, baskets),) = connection.execute("SELECT count(*), max(id) FROM once").fetchall()
    copies = max(1, round(lines / (0.9 * size)))
    stride = max(1000, copies)
    for copy in range(0, copies, 16):
        selects = (
            f"SELECT {number * baskets} + id, item FROM once WHERE hash(line * {stride} + {number}) % 10 <> 0"
            for number in range(copy, min(copy + 16, copies))
        )
        connection.execute("INSERT INTO lines " + " UNION ALL ".join(selects))


def _store(connection: duckdb.DuckDBPyConnection, baskets: np.ndarray, items: np.ndarray) -> None:
    connection.register("drawn", pa.table({"basket_id": baskets, "item": items}))
    connection.execute("CREATE TABLE lines AS SELECT basket_id, 'P' || item AS item FROM drawn ORDER BY basket_id")


def _zipf(lines: int, connection: duckdb.DuckDBPyConnection, giant: int = 0) -> None:
    """50,000 items of Zipf popularity, about ten to a basket; a fifth of the lines follow the one before them."""
    random = np.random.default_rng(1)
    popularity = 1 / np.arange(1, 50_001)
    items = random.choice(50_000, lines, p=popularity / popularity.sum())
    follows = np.flatnonzero(random.random(lines) < 0.2)
    items[follows] = items[follows - 1] ^ 1
    baskets = np.cumsum(random.random(lines) < 0.1)
    _store(connection, np.append(baskets, np.full(giant, -1)), np.append(items, np.arange(giant)))


def _supermarket(connection: duckdb.DuckDBPyConnection) -> None:
    """300 categories in 150,000 baskets, from top-ups to weekly shops of a hundred lines, in 20 kinds of trip."""
    random = np.random.default_rng(2)
    appetite = np.minimum(random.lognormal(2.4, 0.8, 150_000), 120)
    tastes = random.gamma(4, 1, (20, 300)) / (np.arange(300) + 12.0)
    tastes /= tastes.sum(axis=1, keepdims=True)
    chance = 1 - np.exp(-appetite[:, None] * tastes[random.integers(20, size=150_000)])
    _store(connection, *np.nonzero(random.random(chance.shape) < chance))


MAKERS: dict[str, Callable[[duckdb.DuckDBPyConnection], None]] = {
    "online": _online_retail,
    "journey": _journey,
    **{name: partial(_fimi, name) for name in ("retail", "T10I4D100K", "chess", "mushroom")},
    **{f"retail{m}m": partial(_repeated, "retail", m * 10**6) for m in (1, 10, 100, 1000)},
    **{f"{name}{m}m": partial(_repeated, name, m * 10**6) for name in ("online", "journey") for m in (1, 10)},
    **{f"zipf{m}m": partial(_zipf, m * 10**6) for m in (1, 10)},
    "giant": partial(_zipf, 10**6, giant=20_000),
    "supermarket": _supermarket,
}


def path_of(name: str) -> Path:
    path = CACHE / f"{name}.duckdb"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = CACHE / f"{name}_unfinished.duckdb"
        unfinished.unlink(missing_ok=True)
        with duckdb.connect(unfinished, config={"memory_limit": "4GB"}) as connection:
            connection.execute("SET enable_progress_bar = false")
            MAKERS[name](connection)
        unfinished.rename(path)
    return path
