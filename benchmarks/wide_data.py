"""The shops of the wide benchmark: folders with a Parquet file for each table, made on first use."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path

import duckdb

import basket
from benchmarks.mining_data import CACHE, SHARED

JOURNEY = SHARED / "journey"
# Beyond the range of each id, so that a copy's customers and baskets are new.
CUSTOMER_STEP, BASKET_STEP = 10_000, 20_000_000_000


@dataclass(frozen=True)
class Shop:
    name: str
    tables: dict[str, Path]
    category: str  # the column for --level
    store: str  # the column for --by
    item: str

    @property
    def lines(self) -> int:
        return len(duckdb.read_parquet(str(self.tables["sales"])))

    @property
    def best_sellers(self) -> list[str]:
        """The codes of the two items on most lines."""
        sales = duckdb.read_parquet(str(self.tables["sales"]))
        counted = sales.aggregate(f'"{self.item}" AS item, count(*) AS lines').order("lines DESC, item")
        return [str(item) for item, _ in counted.limit(2).fetchall()]


def demo() -> Shop:
    path = CACHE / "wide-demo.parquet"
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            with basket.connect(Path(folder) / "demo.duckdb") as session:
                session.demo()
            with duckdb.connect(Path(folder) / "demo.duckdb") as connection:
                _write(connection.table("demo_sales"), path)
    return Shop("demo", {"sales": path}, "category", "store", "sku")


def journey(copies: int = 1) -> Shop:
    """The Complete Journey's half, repeated with new customers and baskets."""
    path = JOURNEY / "sales.parquet" if copies == 1 else CACHE / f"wide-journey-{copies}.parquet"
    if not path.exists():
        repeated = f"""
            SELECT sales.* REPLACE (
                household_id + copy * {CUSTOMER_STEP} AS household_id, basket_id + copy * {BASKET_STEP} AS basket_id
            )
            FROM read_parquet(?) AS sales, range({copies}) AS copies(copy)
            ORDER BY transaction_timestamp, copy, sales.basket_id
        """
        with duckdb.connect() as connection:
            connection.execute("SET enable_progress_bar = false")
            _write(connection.sql(repeated, params=[str(JOURNEY / "sales.parquet")]), path)
    tables = {"sales": path, "products": JOURNEY / "products.parquet"}
    return Shop("journey" + f" × {copies}" * (copies > 1), tables, "product_category", "store_id", "product_id")


def _write(rows: duckdb.DuckDBPyRelation, path: Path) -> None:
    """An interrupted write leaves no file that would be taken for whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    rows.write_parquet(str(partial := path.with_suffix(".partial")))
    partial.rename(path)
