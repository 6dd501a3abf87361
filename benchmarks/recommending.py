"""Hit rates on public data with default settings, and the time to recommend in bulk against pandas.

    python benchmarks/recommending.py quality
    python benchmarks/recommending.py speed

The peer does the usual thing, and less than basket: it fetches the lines and the one-item rules, merges them, and
keeps the ten highest confidences of each cart. It has no longer rules, explanations or fallback.
"""

import argparse
import logging
import time
from pathlib import Path

import duckdb

import basket
from basket.evaluation.command import evaluate
from basket.evaluation.settings import EvaluateSettings
from basket.recommend.command import recommend
from basket.recommend.settings import RecommendSettings

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
FILES = {"Online Retail": "online_retail.csv.gz", "Groceries": "groceries/lines.csv", "Bakery": "bakery.csv"}
SEEDS = range(5)

PAIR_RULES = """
    SELECT lhs, rhs, count / lhs_count AS confidence
    FROM (FROM mined.stored_rules UNION ALL BY NAME FROM mined.stored_partner_rules)
    WHERE NOT contains(lhs, chr(31))
"""


def loaded(name):
    connection = duckdb.connect()
    basket.connect(connection).load(DATA / FILES[name], "sales")
    return connection


def quality():
    for name in FILES:
        with loaded(name) as connection:
            for seed in SEEDS:
                found = evaluate(connection, EvaluateSettings(table="sales", seed=seed)).summary
                print(
                    "{name}, seed {seed}, {split}: {rules_held:,} of {rules_tested:,} rules hold; {carts:,} carts, hit "
                    "rate {hit_rate:.3f}, best-sellers {best_seller_hit_rate:.3f}, margin {gain_margin:.3f}".format(
                        name=name, seed=seed, **found
                    )
                )


def with_pandas(connection):
    lines = connection.sql("SELECT InvoiceNo, StockCode FROM sales GROUP BY ALL HAVING sum(Quantity) > 0").df()
    offers = lines.merge(connection.sql(PAIR_RULES).df(), left_on="StockCode", right_on="lhs")
    offers = offers.groupby(["InvoiceNo", "rhs"], as_index=False)["confidence"].max()
    offers = offers.merge(lines, how="left_anti", left_on=["InvoiceNo", "rhs"], right_on=["InvoiceNo", "StockCode"])
    return offers.sort_values("confidence", ascending=False).groupby("InvoiceNo").head(10)


def seconds(work, repeats):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def speed():
    with loaded("Online Retail") as connection:
        basket.connect(connection).mine("sales")
        one = seconds(lambda: connection.execute("FROM mined.recommend(['22423', '85123A', '22699'])").fetchall(), 5)
        customers = seconds(lambda: recommend(connection, RecommendSettings(customers=True)), 2)
        carts = seconds(lambda: recommend(connection, RecommendSettings(table="sales")), 2)
        peer = seconds(lambda: with_pandas(connection), 2)
    print(f"One cart, by the macro: {one * 1000:.0f} ms. Every customer: {customers:.1f} s.")
    print(f"Every invoice: {carts:.1f} s; pandas {peer:.1f} s; ratio {carts / peer:.2f}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["quality", "speed"])
    logging.disable(logging.WARNING)
    {"quality": quality, "speed": speed}[parser.parse_args().part]()
