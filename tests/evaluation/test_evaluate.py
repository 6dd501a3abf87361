import hashlib
import json
import shutil
from collections import Counter
from fractions import Fraction

import pytest

import basket
from basket.cli import main
from basket.errors import InputError


def with_times(shop, time="basket_id"):
    shop.sql(f"CREATE TABLE dated AS SELECT *, DATE '2025-01-01' + {time} AS date FROM sales")


def hidden_item(seed, number, items):
    return min(items, key=lambda item: hashlib.md5(f"{seed}\x1f{number}\x1f{item}".encode()).hexdigest())


def count(items, baskets):
    return sum(set(items) <= held for held in baskets)


@pytest.mark.parametrize("seed", range(2))
def test_figures_equal_those_of_mining_the_earlier_baskets_by_hand(shop, random_baskets, seed):
    baskets = random_baskets(seed, 180) + random_baskets(seed + 5, 19) + [{"a", "new"}]
    earlier, later = baskets[:160], baskets[160:]
    shop.put(baskets)
    with_times(shop)
    thresholds = {"min_count": 4, "min_confidence": 0.5, "max_rhs": 2}
    summary = shop.evaluate("dated", seed=seed, top=2, **thresholds)
    assert (summary["split"], summary["baskets"], summary["test_baskets"]) == ("time", 160, 40)

    shop.mine(earlier, "earlier", **thresholds)
    tested = {row["rule_id"]: row for row in shop.sql("FROM mined.evaluated_rules")}
    verdicts = Counter()
    for rule in shop.sql("FROM mined.rules"):
        both, lhs, rhs = (count(items, later) for items in (rule["lhs"] + rule["rhs"], rule["lhs"], rule["rhs"]))
        lost_lift = rule["lift"] > 1 and both * 40 <= lhs * rhs
        passes = lhs and Fraction(both, lhs) >= Fraction(1, 2)
        verdict = "untested" if not lhs else "fails" if lost_lift or not both else "holds" if passes else "weaker"
        row = tested.pop(rule["rule_id"])
        assert [row[c] for c in ("test_count", "test_lhs_count", "test_rhs_count", "verdict")] == [
            both,
            lhs,
            rhs,
            verdict,
        ]
        verdicts[verdict] += 1
    assert not tested and len(verdicts) == 4
    assert (summary["rules_held"], summary["rules_tested"]) == (
        verdicts["holds"],
        summary["rules"] - verdicts["untested"],
    )

    sales = Counter(item for items in earlier for item in items)
    hits = Counter()
    for number, items in enumerate(later, 160):
        if len(items) > 1:
            hidden = hidden_item(seed, number, items)
            cart = items - {hidden}
            best_sellers = sorted(sales.keys() - cart, key=lambda item: (-sales[item], item))[:2]
            hits["carts"] += 1
            hits["hits"] += hidden in [row["item"] for row in shop.recommend(cart & sales.keys(), limit=2)]
            hits["best_seller_hits"] += hidden in best_sellers
    assert {figure: summary[figure] for figure in hits} == hits
    (view,) = shop.sql("FROM mined.evaluations")
    assert view["hit_rate"] == summary["hit_rate"] == hits["hits"] / hits["carts"]


def test_nothing_is_learnt_from_the_later_baskets(shop):
    shop.put([["a", "b"]] * 80 + [["x", "y"]] * 20)
    with_times(shop)
    summary = shop.evaluate("dated")
    assert (summary["rules"], summary["rules_tested"], summary["carts"], summary["hit_rate"]) == (2, 0, 20, 0)


def test_a_category_does_not_give_the_hidden_item_away(shop):
    shop.put([["bag", f"item {number % 10}"] for number in range(200)])
    with_times(shop)
    shop.sql("CREATE TABLE aisles AS SELECT DISTINCT item, 'of ' || item AS aisle FROM sales")
    plain = shop.evaluate("dated", top=1, min_count=2, min_confidence=0)
    shop.mine(table="dated", hierarchy="aisles", attribute="weekday", min_count=2, min_confidence=0)
    with_categories = shop.evaluate(top=1)
    assert with_categories["rules_tested"] > plain["rules_tested"]
    assert with_categories["hits"] == plain["hits"] < plain["carts"]
    assert shop.evaluate(top=1, exclude="bag")["hits"] < plain["hits"] / 2


def test_without_a_time_the_seed_alone_decides(shop, random_baskets):
    shop.put(random_baskets(0, 200))
    shop.sql("CREATE TABLE shuffled AS FROM sales ORDER BY md5(item || basket_id)")
    first = shop.evaluate("sales", min_count=5)
    assert (first["split"], first["test_baskets"]) == ("random", 40)
    assert shop.evaluate("shuffled", min_count=5, threads=1) == first
    assert shop.evaluate("sales", min_count=5, seed=1) != first


def test_baskets_of_one_moment_stay_together_and_undated_ones_are_left_out(shop):
    shop.put([["a", "b"]] * 100)
    with_times(shop, "CASE WHEN basket_id >= 10 THEN basket_id // 30 END")
    summary = shop.evaluate("dated", holdout=0.4)
    assert (summary["baskets"], summary["test_baskets"], summary["undated_baskets"]) == (50, 40, 10)
    assert shop.evaluate("dated", where="basket_id >= 90")["split"] == "random"


def test_it_takes_the_settings_of_the_mined_run_and_leaves_its_rules(shop, random_baskets):
    shop.mine(random_baskets(0), min_count=7, min_confidence=0.6, where="basket_id < 100")
    rules = shop.sql("FROM mined.rules ORDER BY rule_id")
    summary = shop.evaluate()
    assert (summary["min_count"], summary["min_confidence"], summary["baskets"]) == (7, 0.6, 80)
    assert shop.evaluate(min_support=0.1)["min_count"] == 8
    assert shop.sql("FROM mined.rules ORDER BY rule_id") == rules


def test_too_little_data(shop):
    shop.put([["a"], ["b"], ["c"]])
    summary = shop.evaluate("sales")
    assert (summary["rules"], summary["carts"], summary["hit_rate"]) == (0, 0, None)
    with pytest.raises(InputError, match="fewer than two baskets"):
        shop.evaluate("sales", where="basket_id = 0")
    with pytest.raises(InputError, match=r"For a fifth, pass 0.2"):
        shop.evaluate(holdout=20)


def test_the_command(demo_file, tmp_path, capsys):
    file = str(shutil.copy(demo_file, tmp_path))
    assert main(["evaluate", file, "--min-count", "100", "--format", "json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["hit_rate"] > summary["best_seller_hit_rate"] + summary["gain_margin"]
    assert main(["evaluate", file, "--min-count", "100"]) == 0
    assert f"recommendations  {summary['hit_rate']:.3f}" in capsys.readouterr().out


@pytest.mark.parametrize(("file", "least"), [("online_retail.csv.gz", 0.25), ("groceries/lines.csv", 0.38)])
def test_default_settings_beat_best_sellers_on_public_data(shop, shared_data, file, least):
    basket.connect(shop.connection).load(shared_data / file, "sales")
    summary = shop.evaluate("sales")
    assert summary["hit_rate"] > max(least, summary["best_seller_hit_rate"])
