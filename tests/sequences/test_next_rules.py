import math
import random
from collections import Counter
from datetime import timedelta
from statistics import median

import pytest

import basket
from basket.cli import main
from basket.errors import InputError
from basket.sequences import next_rules
from tests.published import Shop
from tests.sequences.shoppers import START, as_lines, by_customer, put, shoppers, shuffled, with_printers

QUICK = {"next": "30 days", "min_count": 10_000, "examine": "none"}


@pytest.fixture(scope="module")
def shop():
    return Shop()


def pairs_found(shop, visits, **flags):
    put(shop, visits)
    shop.mine(**QUICK | flags)
    return {(row["lhs"][0], row["rhs"][0]): row for row in shop.sql("FROM mined.next_rules")}


def brute_force(visits, lhs, rhs):
    """The waits of those who went on, the number who could have, and how many would by chance."""
    end, customers = max(time for _, time, _ in visits), by_customer(visits).values()

    def first(own, item):
        return next((time for time, items in own if item in items), None)

    taken_up, exposure = Counter(), Counter()
    for own in customers:
        for time, items in own:
            taken_up[time.month] += rhs in items
            exposure[time.month] += len(items) / (1 + (rhs in items))
            if rhs in items:
                break
    waits, could, expected = [], 0, 0
    for own in customers:
        start, then = first(own, lhs), first(own, rhs)
        if start and (until := start + timedelta(days=30)) <= end and not (then and then <= start):
            could += 1
            waits += [(then.date() - start.date()).days] if then and then <= until else []
            window = [(time.month, len(items)) for time, items in own if start < time <= until]
            expected += 1 - math.exp(-sum(size * taken_up[month] / exposure[month] for month, size in window))
    return waits, could, expected


@pytest.mark.parametrize("seed", range(2))
def test_planted_sequences_are_found_with_the_counts_of_brute_force(shop, monkeypatch, seed):
    monkeypatch.setattr(next_rules, "PAIRS_PER_PART", 10_000)
    visits = with_printers(with_printers(shoppers(seed), seed), seed + 9, "cot", "mobile")
    found = pairs_found(shop, visits)
    assert found.keys() == {("printer", "ink"), ("cot", "mobile")}
    for (lhs, rhs), row in found.items():
        waits, could, expected = brute_force(visits, lhs, rhs)
        assert (row["customers"], row["lhs_customers"], row["median_days"]) == (len(waits), could, median(waits))
        assert row["confidence"] == len(waits) / could
        assert row["lift"] == pytest.approx(len(waits) / expected, rel=1e-3)
        assert row["p_value"] <= 0.05


@pytest.mark.slow
def test_nothing_is_found_when_each_customers_visits_are_shuffled(shop):
    visits = with_printers(shoppers(0), 0)
    assert sum(bool(pairs_found(shop, shuffled(visits, seed), max_length=1)) for seed in range(20)) <= 1


def test_one_season_after_another_is_no_rule(shop):
    visits = shoppers(1, customers=600)
    for _, time, items in visits:
        items |= {3: {"daffodils"}, 4: {"eggs"}}.get(time.month, set())
    waits, _, _ = brute_force(visits, "daffodils", "eggs")
    assert len(waits) > 100
    assert pairs_found(shop, visits) == {}


def test_a_burst_of_shopping_is_no_rule(shop):
    draw = random.Random(0)
    visits = [(customer, time, {f"item {draw.randrange(20)}"}) for customer, time, _ in shoppers(2, customers=600)]
    for customer in range(1_000, 1_200):
        time = START + timedelta(days=draw.randrange(200))
        visits.append((f"c{customer}", time, {"house"}))
        visits += [(f"c{customer}", time + timedelta(days=day), {f"item {draw.randrange(20)}"}) for day in range(1, 12)]
    assert len(brute_force(visits, "house", "item 1")[0]) > 60
    assert pairs_found(shop, visits) == {}


def test_one_sale_on_two_receipts_is_no_rule(shop):
    visits = shoppers(0)
    for customer, time, _ in visits[::15]:
        visits += [(customer, time, {"deposit"}), (customer, time + timedelta(seconds=40), {"fuel"})]
    assert pairs_found(shop, visits) == {}


def test_a_mistyped_year_opens_no_window(shop):
    visits = with_printers(shoppers(0), 0)
    clean = pairs_found(shop, visits)["printer", "ink"]
    stray = pairs_found(shop, [*visits, ("c1", START.replace(year=2042), {"item 1"})])["printer", "ink"]
    assert stray | {"run_id": 0} == clean | {"run_id": 0}


def test_at_a_level_and_for_named_items(shop):
    draw = random.Random(0)
    visits = [
        (customer, time, {f"{item}/{draw.randrange(30)}" for item in sorted(items)})
        for customer, time, items in with_printers(shoppers(0), 0)
    ]
    assert pairs_found(shop, visits) == {}
    shop.sql("CREATE OR REPLACE TABLE range AS SELECT DISTINCT sku, split_part(sku, '/', 1) AS category FROM sales")
    level = {"products": "range", "level": "category"}
    assert pairs_found(shop, visits, **level).keys() == {("printer", "ink")}
    assert pairs_found(shop, visits, **level, rhs="ink").keys() == {("printer", "ink")}
    assert pairs_found(shop, visits, **level, lhs="ink") == pairs_found(shop, visits, **level, exclude="ink") == {}


def test_what_is_missing_is_named(shop, caplog):
    put(shop, shoppers(0, customers=20))
    for column, flag in (("customer_id", "--customer"), ("order_time", "--time")):
        with pytest.raises(InputError, match=flag):
            shop.mine(table=None, query=f"SELECT * EXCLUDE ({column}) FROM sales", **QUICK)
    with pytest.raises(InputError, match='--next "soon" is not a length of time'):
        shop.mine(next="soon")
    assert shop.mine(**QUICK | {"next": "1 year"}).summary["next_rules"] == 0
    assert "Pass a shorter one" in caplog.text
    shop.mine(min_count=10_000)
    with pytest.raises(InputError, match="mined without --next"):
        basket.connect(shop.connection).rules(next=True)


@pytest.mark.slow
def test_the_commands(tmp_path, capsys):
    file = str(tmp_path / "shop.duckdb")
    as_lines(with_printers(shoppers(0, customers=600), 0)).to_parquet(tmp_path / "sales.parquet")
    basket.connect(file).load(tmp_path / "sales.parquet", "sales")
    assert main(["mine", file, "--table", "sales", "--next", "1 month"]) == 0
    assert main(["rules", file, "--next", "--item", "ink", "--sort", "lift"]) == 0
    (row,) = (line for line in capsys.readouterr().out.splitlines() if "printer" in line)
    assert "ink" in row and "%" in row
    (tested,) = (row for row in basket.connect(file).evaluate().summary["offers"] if row["task"] == "bought next")
    assert tested["verdict"] == "better" and tested["score"] > 3 * tested["baseline_score"]
