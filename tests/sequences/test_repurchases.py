import random
from datetime import timedelta

import pytest
from scipy import stats

from tests.sequences.shoppers import START, by_customer, put, shoppers


def repurchases(shop, visits, **flags):
    put(shop, visits)
    shop.mine(min_count=10_000, **flags)
    return {row["item"]: row for row in shop.sql("FROM mined.repurchases")}


def test_the_figures_are_those_of_scipys_kaplan_meier(shop):
    visits = shoppers(3, customers=120)
    end = max(time for _, time, _ in visits).date()
    found = repurchases(shop, visits)
    assert len(found) == 22
    for item, row in found.items():
        days = [sorted({t.date() for t, items in own if item in items}) for own in by_customer(visits).values()]
        waits = [(own[1] - own[0]).days for own in days if len(own) > 1]
        watched = [(end - own[0]).days for own in days if len(own) == 1]
        away = stats.ecdf(stats.CensoredData(waits, right=watched)).sf.evaluate
        everyone = waits + watched
        steady = [w for w in waits if sum(d >= w for d in everyone) >= 0.2 * len(everyone) * away(w - 0.5) - 1e-9]
        rate = 1 - away(max(steady))
        assert (row["customers"], row["repeat_customers"]) == (len(everyone), len(waits))
        assert row["repeat_rate"] == pytest.approx(rate)
        assert row["days_between"] == min(w for w in waits if 1 - away(w) >= rate / 2 - 1e-9)


def test_customers_who_have_had_no_time_to_return_are_not_lost(shop):
    draw, visits = random.Random(0), [("last", START + timedelta(days=100), {"sofa"})]
    for customer in range(1_000):
        first = draw.randrange(100)
        days = [first, first + 40] if customer % 5 else [first, first]
        visits += [(f"c{customer}", START + timedelta(days=day), {"filter"}) for day in days if day <= 100]
    found = repurchases(shop, visits)
    assert found["filter"]["repeat_customers"] < 520
    assert (found["filter"]["repeat_rate"], found["filter"]["days_between"]) == (pytest.approx(0.8, abs=0.04), 40)
    assert (found["sofa"]["repeat_rate"], found["sofa"]["days_between"]) == (0, None)


def test_one_late_return_does_not_stand_for_everyone(shop):
    visits = [(f"c{number}", START + timedelta(days=100 + number), {"lamp"}) for number in range(50)]
    visits += [("early", START + timedelta(days=day), {"lamp"}) for day in (0, 149)]
    assert repurchases(shop, visits)["lamp"]["repeat_rate"] < 0.1
    assert repurchases(shop, visits, time="none") == repurchases(shop, visits, customer="none") == {}
