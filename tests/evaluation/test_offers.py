from collections import Counter
from datetime import datetime, timedelta
from statistics import stdev

import pytest

from basket.cli.commands.evaluation import _print_offers
from basket.evaluation.command import evaluate
from basket.evaluation.settings import EvaluateSettings
from tests.evaluation.test_evaluate import hidden_item
from tests.sequences.shoppers import START, by_customer, put, shoppers


def test_scores_equal_those_of_offers_made_by_hand_from_the_earlier_baskets(shop):
    visits = shoppers(1, customers=150, days=500)
    put(shop, visits)
    summary = shop.evaluate("sales", top=3)
    scored = {row["task"]: row for row in shop.sql("FROM mined.evaluated_offers")}
    cut = datetime.fromisoformat(summary["test_from"])
    earlier, later = [v for v in visits if v[1] < cut], [v for v in visits if v[1] >= cut]
    shop.mine(where=f"order_time < '{cut}'")
    sales = Counter(item for _, _, items in earlier for item in items)
    own = {c: Counter(item for _, items in trips for item in items) for c, trips in by_customer(earlier).items()}
    horizon = max(time for _, time, _ in earlier) + timedelta(weeks=10)

    def most_frequent(customer, among):
        return sorted(among, key=lambda item: (-own.get(customer, {}).get(item, 0), -sales[item], item))[:3]

    def check(task, cases, tries):
        hits = [(len(wanted & set(ours)), len(wanted & set(theirs))) for wanted, ours, theirs in cases]
        row, count = scored[task], len(hits)
        assert row["cases"] == count > 50
        assert [row["score"], row["baseline_score"]] == pytest.approx(
            [sum(h) / count / tries for h in zip(*hits, strict=True)]
        )
        assert row["margin"] == pytest.approx(1.96 * stdev(a - b for a, b in hits) / count**0.5 / tries, abs=1e-6)

    for offer in ("again", "any", "new"):
        rows, cases = shop.recommend(customers=True, offer=offer, limit=3), []
        for customer, trips in by_customer(later).items():
            if customer in own:
                in_time = {item for time, items in trips if time <= horizon for item in items}
                among = {"again": own[customer], "any": sales, "new": sales.keys() - own[customer]}[offer]
                ours = [row["item"] for row in rows if row["customer_id"] == customer]
                cases.append((in_time if offer == "new" else trips[0][1], ours, most_frequent(customer, among)))
        check(offer, [case for case in cases if case[0]], 3)

    trials = {
        n: (c, items, hidden_item(0, n, items)) for n, (c, t, items) in enumerate(visits) if t >= cut and len(items) > 1
    }
    put(shop, [(c, cut, items - {hidden}) for c, items, hidden in trials.values()], "carts")
    rows = shop.recommend(table="carts", limit=3)
    cases = [
        ({hidden}, [r["item"] for r in rows if r["order_id"] == n], most_frequent(c, sales.keys() - (items - {hidden})))
        for n, (c, items, hidden) in enumerate(trials.values())
    ]
    check("cart and customer", cases, 1)
    assert scored["cart and customer"]["coverage"] == len({row["item"] for row in rows}) / len(sales)


def test_it_says_so_when_the_baseline_wins(shop, capsys):
    """Each customer tries something else for a while, and then goes back."""
    usual = [True] * 21 + [False] * 19 + [True] * 10
    visits = [
        (f"c{c}", START + timedelta(days=d), {"tea" if u else "coffee"}) for c in range(20) for d, u in enumerate(usual)
    ]
    put(shop, visits)
    run = evaluate(shop.connection, EvaluateSettings(table="sales", top=1))
    assert {row["task"]: row["verdict"] for row in run.summary["offers"]}["again"] == "worse"
    _print_offers(run)
    assert "For --offer again, the baseline wins" in capsys.readouterr().out
