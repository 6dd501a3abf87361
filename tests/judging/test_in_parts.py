import basket
from basket.mining import counting
from benchmarks.shops import generate
from tests.engines.places import assert_same


def test_verdicts_and_differences_do_not_depend_on_the_parts(monkeypatch):
    shop = generate(0, baskets=6_000)
    shop.plant_rules(3, among=shop.store < 5, share=0.9)
    shop.columns["half"] = shop.store < 5
    db, views = basket.connect(), {}
    for entries in (10**9, 9_000):
        monkeypatch.setattr(counting, "ENTRIES_PER_PART", entries)
        db.mine(shop.lines(), min_support=0.005, by="half")
        for view in ("top_rules", "group_rules", "group_differences"):
            views.setdefault(view, []).append(db.sql(f"SELECT * EXCLUDE (run_id) FROM mined.{view}"))
    for view, (whole, in_parts) in views.items():
        assert len(whole), view
        assert_same(in_parts, whole, view)
