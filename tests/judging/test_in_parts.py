import basket
from basket.mining import counting
from tests.engines.places import assert_same


def test_verdicts_money_and_differences_do_not_depend_on_the_parts(monkeypatch):
    db = basket.connect()
    db.demo()
    views = {}
    for entries in (10**9, 9_000):
        monkeypatch.setattr(counting, "ENTRIES_PER_PART", entries)
        db.mine("demo_sales", min_support=0.01, by="segment", substitutes=True)
        for view in ("top_rules", "substitutes", "group_differences"):
            views.setdefault(view, []).append(db.sql(f"SELECT * EXCLUDE (run_id) FROM mined.{view}"))
    for view, (whole, in_parts) in views.items():
        assert len(whole), view
        assert_same(in_parts, whole, view)
