"""A run's methods read that run: what they give is what the session gave while the run was the newest."""

import copy
import pickle
from dataclasses import asdict

import duckdb
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import basket

READERS = [
    ("rules", {}),
    ("rules", {"all": True, "measure": "all"}),
    ("rules", {"next": True}),
    ("itemsets", {"only": "maximal"}),
    ("items", {}),
    ("substitutes", {}),
    ("groups", {"show": "rules", "all": True}),
    ("baskets", {"lhs": "A", "rhs": "B"}),
    ("recommend", {"items": "A"}),
    ("recommend", {"for_": "C1"}),
    ("diff", {"all": True}),
]


@pytest.fixture(scope="module")
def superseded(orders):
    """A run on a DataFrame, with results of its own, and what was read before two later runs."""
    db, elsewhere = basket.connect(), {"results": duckdb.connect(), "schema": "kept"}
    reader, lines = basket.connect(duckdb.connect(), **elsewhere), orders("AB", "CD", "EF")
    plain = {"name": "shop", "min_count": 5, "examine": "none", **elsewhere}
    db.mine(orders("AB", "CE"), **plain)
    run = db.mine(lines, name="shop", min_count=5, by="region", substitutes=True, next="30 days", **elsewhere)
    before = [
        getattr(reader, method)(**flags, **({"table": lines} if flags.keys() & {"lhs", "for_"} else {}))
        for method, flags in READERS
    ]
    db.mine(orders("AF", "BC"), **plain)
    db.mine(orders("AC", "BD"), **plain | {"name": "other"})
    return run, before, reader


@pytest.mark.parametrize("at", range(len(READERS)), ids=[method for method, _ in READERS])
def test_a_method_reads_its_own_run(superseded, at):
    (run, before, _), (method, flags) = superseded, READERS[at]
    assert len(before[at]) or flags == {"next": True}
    assert_frame_equal(getattr(run, method)(**flags), before[at])


def test_files_and_tables_hold_that_run(superseded, tmp_path):
    run = superseded[0]
    assert run.export(tmp_path / "rules.csv").run_id == run.run_id
    assert set(pd.read_csv(tmp_path / "rules.csv")["rule_id"]) == set(run.rules(all=True)["rule_id"])
    assert run.export(into="copied", view="itemsets").rows == run.summary["itemsets"] == 9
    assert run.view("rules", where="lhs = ['A']")["rhs"].tolist() == [["B"]]
    assert run.recommend(customers=True, out=tmp_path / "offers.csv") == len(pd.read_csv(tmp_path / "offers.csv"))


@pytest.mark.slow
def test_a_report_and_an_evaluation_are_of_that_run(superseded, tmp_path):
    run = superseded[0]
    assert run.report(tmp_path / "report.html").run_ids == [run.run_id]
    assert run.charts(item="E")
    tested = run.evaluate()
    assert isinstance(tested, basket.Evaluation)
    run.evaluate(min_count=200)
    assert {"".join(sorted(a + b)) for a, b in tested.rules()[["lhs", "rhs"]].to_numpy()} == {"AB", "CD", "EF"}
    assert tested.offers().set_index("task").at["cart", "score"] == tested.summary["hit_rate"] == 1
    assert tested.export(tmp_path / "tested.csv").rows == 6
    assert "6 of 6 tested rules held, hit rate 1.000" in repr(tested)
    with pytest.raises(basket.InputError, match=r"a test of rules\. Call rules\(\)"):
        tested.segments()


def test_a_run_is_a_short_record(superseded):
    run, _, reader = superseded
    assert isinstance(run, basket.MiningRun)
    top = len(run.rules())
    assert repr(run) == f'<MiningRun 2 "shop": 300 baskets, 9 itemsets, 6 rules, {top} on the short list>'
    assert reader.mining_run(run=2) == run != reader.mining_run(name="shop")
    assert_frame_equal(reader.mining_run(run=2).rules(), run.rules())
    for copied in (pickle.loads(pickle.dumps(run)), copy.deepcopy(run)):
        assert asdict(copied) == asdict(run)
        with pytest.raises(basket.InputError, match="has no database"):
            copied.rules()


def test_a_view_of_another_kind_of_run_is_refused(superseded):
    with pytest.raises(basket.InputError, match=r"no view of this run\. Pass one of items"):
        superseded[0].view("segments")


@pytest.mark.parametrize("keyword", ["run", "name", "schema", "results"])
def test_a_run_cannot_be_led_to_another(superseded, keyword):
    with pytest.raises(basket.InputError, match=f"takes no {keyword}="):
        superseded[0].recommend("A", **{keyword: 1})


def test_none_leaves_the_sessions_schema_and_results(orders, tmp_path):
    db = basket.connect(results=tmp_path / "results.duckdb", schema="kept")
    run = db.mine(orders("AB"), min_count=5, examine="none", schema=None, results=None)
    assert db.sql("SELECT run_id FROM kept.runs")["run_id"].tolist() == [run.run_id]
    with pytest.raises(basket.InputError, match='no setting "nope"'):
        db.rules(nope=None)


@pytest.mark.slow
def test_segments_are_those_of_that_run(orders, tmp_path):
    db, lines = basket.connect(tmp_path / "shop.duckdb"), orders("AB", "CD", "EF")
    run = db.segment(lines, name="shop", k=3, schema="kept")
    members, profiles = (db.segments(show=show, schema="kept") for show in ("members", "profiles"))
    assert repr(run) == f'<SegmentRun 1 "shop": {len(members)} customers, 3 segments, kmeans>'

    run.assign(lines.head(4).assign(customer_id="first"))
    assigned = run.assign(lines.tail(4).assign(customer_id="second"))
    assert set(assigned.members()["id"]) == {*members["id"], "first", "second"}
    assert assigned.diff()["id"].tolist() == ["second"]

    db.segment(orders("AB", seed=1), name="shop", k=2, fresh=True, schema="kept")
    assert_frame_equal(run.members(), members)
    assert_frame_equal(run.profiles(), profiles)
    assert run.export(tmp_path / "members.csv").rows == len(members)
    assert run.report(tmp_path / "report.html").segments == 3
    tested = assigned.evaluate()
    assert tested.summary["k"] == 3 and "3 segments" in repr(tested)
    assert tested.export(tmp_path / "tested.csv").rows == len(tested.segments()) > 3
    with pytest.raises(basket.InputError, match="refitted in run 4"):
        run.assign(lines)


@pytest.mark.slow
def test_the_demos_runs_lie_with_the_sessions_results(tmp_path):
    with basket.connect(results=tmp_path / "results.duckdb") as db:
        mined, segmented = db.demo()
        assert_frame_equal(mined.groups(), db.groups())
        assert len(segmented.members()) == segmented.summary["customers"]


def test_a_run_says_when_its_session_is_closed(orders):
    with basket.connect() as db:
        run = db.mine(orders("AB"), min_count=5, examine="none")
    with pytest.raises(basket.InputError, match="session is closed"):
        run.rules()
