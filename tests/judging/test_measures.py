import math
from decimal import Decimal
from itertools import combinations

import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori, association_rules
from scipy import stats

from benchmarks.judging_data import independent, planted

BASKETS = planted(independent(1, baskets=600, items=9), ["i3"], "i5", 0.7, 1)
MLXTEND = {
    "support": "support",
    "confidence": "confidence",
    "lift": "lift",
    "leverage": "leverage",
    "conviction": "conviction",
    "coverage": "antecedent support",
    "zhang": "zhangs_metric",
    "jaccard": "jaccard",
    "certainty": "certainty",
    "kulczynski": "kulczynski",
}


@pytest.fixture(scope="module")
def rules(shop):
    shop.mine(BASKETS, min_count=8, min_confidence=0, max_rhs=5)
    return shop.rules("rule_measures")


def table_of(rule):
    both, left, right = rule["count"], rule["lhs_count"], rule["rhs_count"]
    return [[both, left - both], [right - both, rule["baskets"] - left - right + both]]


def test_measures_equal_mlxtend(rules):
    frame = pd.DataFrame([dict.fromkeys(basket, True) for basket in BASKETS]).notna()
    frequent = apriori(frame, min_support=7.5 / len(BASKETS), use_colnames=True)
    theirs = association_rules(frequent, min_threshold=0).to_dict("records")
    assert len(theirs) == len(rules) > 150
    for row in theirs:
        rule = rules[row["antecedents"], row["consequents"]]
        assert {ours: rule[ours] for ours in MLXTEND} == pytest.approx({o: row[t] for o, t in MLXTEND.items()})
        left, right, both = row["antecedent support"], row["consequent support"], row["support"]
        reverse = rules[row["consequents"], row["antecedents"]]["confidence"]
        assert rule["reverse_confidence"] == pytest.approx(reverse)
        assert rule["cosine"] == pytest.approx(math.sqrt(reverse * row["confidence"]))
        assert rule["all_confidence"] == pytest.approx(min(reverse, row["confidence"]))
        assert rule["added_value"] == pytest.approx(row["confidence"] - right)
        assert rule["confidence_ratio"] == pytest.approx(row["lift"] / len(BASKETS))
        assert rule["imbalance_ratio"] == pytest.approx(abs(left - right) / (left + right - both))


def mutual_information(table):
    """In bits, as H(rows) + H(columns) - H(cells). Near independence, floats would lose the difference."""
    (a, b), (c, d) = table

    def entropy(*counts):
        return -sum((share := Decimal(count) / sum(counts)) * share.ln() for count in counts if count)

    return float((entropy(a + b, c + d) + entropy(a + c, b + d) - entropy(a, b, c, d)) / Decimal(2).ln())


def test_measures_equal_scipy(rules):
    for (lhs, rhs), rule in sorted(rules.items(), key=lambda pair: pair[1]["rule_id"])[:120]:
        table = table_of(rule)
        has_lhs, has_rhs = ([int(side <= basket) for basket in BASKETS] for side in (lhs, rhs))
        fisher = stats.fisher_exact(table, alternative="greater")
        interval = stats.binomtest(rule["count"], rule["lhs_count"]).proportion_ci(method="wilson")
        expected = {
            "p_value": fisher.pvalue,
            "odds_ratio": fisher.statistic,
            "chi_square": stats.chi2_contingency(table, correction=False).statistic,
            "phi": stats.pearsonr(has_lhs, has_rhs).statistic,
            "mutual_information": mutual_information(table),
            "confidence_low": interval.low,
            "confidence_high": interval.high,
        }
        assert {name: rule[name] for name in expected} == pytest.approx(expected, rel=1e-6, abs=0)
        size = len(lhs | rhs)
        searched = math.comb(9, size) * (2**size - 2) * 2 ** (size - 1)
        assert rule["corrected_p_value"] == pytest.approx(min(1, fisher.pvalue * searched), rel=1e-6, abs=0)


@pytest.mark.parametrize(
    "counts",
    [
        (5_100, 100_000, 500_000, 10_000_000),
        (4_000, 100_000, 500_000, 10_000_000),
        (2_502_000, 5_000_000, 5_000_000, 10_000_000),
        (40, 50, 60, 20_000),
        (985, 990, 990, 1_000),
        (9_800_000, 9_900_000, 9_900_000, 10_000_000),
        (3, 3, 3, 3),
    ],
)
def test_fisher_is_exact_on_large_and_lopsided_tables(shop, counts):
    both, left, right, total = counts
    run = shop.mine([{"a", "b"}], min_count=1, examine="none")
    shop.connection.execute(
        "UPDATE mined.stored_rules SET count = ?, lhs_count = ?, rhs_count = ?, baskets = ? WHERE run_id = ?",
        [*counts, run.run_id],
    ).fetchall()
    exact = stats.hypergeom.sf(both - 1, total, left, right)
    assert shop.view("rule_measures")[0]["p_value"] == pytest.approx(exact, rel=1e-6, abs=0)


def test_the_interval_of_lift_matches_a_bootstrap(rules):
    rule = rules[frozenset(["i3"]), frozenset(["i5"])]
    cells = [cell / rule["baskets"] for row in table_of(rule) for cell in row]
    a, b, c, _ = stats.multinomial.rvs(rule["baskets"], cells, size=50_000, random_state=1).T
    lifts = pd.Series(a * rule["baskets"] / ((a + b) * (a + c)))
    assert [rule["lift_low"], rule["lift_high"]] == pytest.approx(list(lifts.quantile([0.025, 0.975])), rel=0.01)


def test_edge_values_are_defined(shop):
    shop.mine([{"all", "a", "b"}] * 2 + [{"all"}], min_count=1, min_confidence=0)
    rules = shop.rules("rule_measures")
    assert not [name for rule in rules.values() for name, value in rule.items() if value != value]
    certain, everywhere = rules[frozenset("a"), frozenset("b")], rules[frozenset("a"), frozenset(["all"])]
    assert certain["conviction"] == certain["odds_ratio"] == math.inf
    assert [certain[name] for name in ("certainty", "zhang", "phi", "confidence_high")] == pytest.approx([1] * 4)
    assert [everywhere[name] for name in ("certainty", "zhang", "phi", "chi_square", "mutual_information")] == [0] * 5
    assert (everywhere["odds_ratio"], everywhere["p_value"]) == (None, pytest.approx(1))


def test_improvement_equals_brute_force(shop):
    def confidence(lhs, rhs):
        return sum(lhs | rhs <= basket for basket in BASKETS) / sum(lhs <= basket for basket in BASKETS)

    run = shop.mine(BASKETS, min_count=4, min_confidence=0.35, max_rhs=2)
    rules = shop.rules("rule_improvements")
    assert len(rules) == run.summary["rules"] > 50
    for (lhs, rhs), rule in rules.items():
        best = max(confidence(set(part), rhs) for size in range(len(lhs)) for part in combinations(lhs, size))
        assert rule["improvement"] == pytest.approx(confidence(lhs, rhs) - best)
        assert rule["redundant"] == (confidence(lhs, rhs) <= best)
