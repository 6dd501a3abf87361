import json
import random
import re

import pytest

import basket
from basket.report import command as workflow
from tests.report.reading import (
    choose,
    column,
    overlaps,
    reset,
    sales,
    saved_rows,
    sticking_out,
    total,
    traces,
    write_report,
)

HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    '<a href="x">b</a>',
    "<b>&amp;</b>",
    "{{ 7*7 }} $x$ %{y}",
    "<!--",
    "007",
    "7",
    "__proto__",
    "茶 ☕",
    "=1+1",
    'a, "b"',
]


@pytest.fixture(scope="module")
def opened(visit, shop_report):
    with visit(shop_report) as page:
        yield page


@pytest.fixture
def page(opened):
    """One page for all tests, put back as it was."""
    yield opened
    opened.set_viewport_size({"width": 1280, "height": 900})
    reset(opened)


def count(shop, query):
    return basket.connect(shop).sql(f"SELECT count(*) AS n FROM {query}").n[0]


def offers(page, cart):
    for _ in range(page.locator("#cart-items button").count()):
        page.locator("#cart-items button").last.dispatch_event("click")
    for code in cart:
        page.fill("#cart-item", code)
        page.press("#cart-item", "Enter")
    return page.locator("#offers b").all_text_contents()


def test_it_opens_on_the_best_rule_in_plain_words(page, shop):
    best = basket.connect(shop).rules().iloc[0]
    assert page.inner_text("#top-rules li p") == (
        f"Of {best.lhs_count:,} baskets with {best.lhs_labels[0]}, {best.confidence * 100:.0f}\u00a0% also had "
        f"{best.rhs_labels[0]}: {best.controlled_lift:.1f} times the usual for such baskets."
    )
    assert f"{best.extra_revenue:,.0f}" in page.inner_text("#top-rules li")
    assert "lines returned or cancelled" in page.inner_text("#top .facts")
    assert not page.locator("#riders").count()  # flour comes with eggs and butter, but is no fee
    for chart in ("network", "matrix", "scatter", "items", "sizes", "map", "k"):
        assert page.locator(f"#chart-{chart} .point").count() > 2, chart


def test_the_table_searches_filters_sorts_and_pages(page, shop):
    assert total(page, "rule-table") == count(shop, "mined.top_rules")
    page.select_option("#verdict", "all")
    assert total(page, "rule-table") == count(shop, "mined.rules")

    page.click("#rule-table th >> text='Baskets'")
    counts = column(page, "rule-table", "Baskets")
    page.click("#rule-table .next")
    counts += column(page, "rule-table", "Baskets")
    assert counts == [f"{n:,}" for n in basket.connect(shop).rules(all=True, sort="count", limit=30)["count"]]

    page.fill("#search", "SPAGH")
    page.fill("#least-confidence", "50")
    page.fill("#least-lift", "4")
    page.fill("#least-count", "300")
    wanted = "list_contains(lhs_labels || rhs_labels, 'Spaghetti') AND confidence >= 0.5 AND lift >= 4 AND count >= 300"
    assert total(page, "rule-table") == count(shop, f"mined.rules WHERE {wanted}") > 0
    assert len(traces(page, "scatter")[0]["x"]) == total(page, "rule-table")

    page.fill("#search", "no such thing")
    assert page.inner_text("#rule-table [role=status]") == "No rule in this report fits."
    assert not page.locator("#chart-scatter .point").count()


def test_choosing_an_item_filters_every_panel(page, shop):
    def panels():
        charts = [traces(page, name) for name in ("network", "matrix", "scatter", "items")]
        return [*charts, *(page.locator(s).all_inner_texts() for s in ("#top-rules", ".segment-rules", ".paged"))]

    before = panels()
    choose(page, "nappies")
    assert all(now != earlier for now, earlier in zip(panels(), before, strict=True))
    has_it = "WHERE list_contains(lhs_labels || rhs_labels, 'Nappies')"
    assert total(page, "rule-table") == count(shop, f"mined.top_rules {has_it}")
    assert total(page, "change-table") == count(shop, f"mined.rule_changes {has_it}")
    assert all("Nappies" in text for text in page.locator("#top-rules li").all_inner_texts())
    assert all("Nappies" in text for text in traces(page, "scatter")[0]["hovertext"])
    assert all("Nappies" in text for text in traces(page, "network")[2]["hovertext"])
    page.click("#item-clear")
    assert panels() == before


def test_a_click_on_a_bar_a_node_or_a_name_chooses_the_item(page):
    for chart, trace, names in (("items", 0, ".ytick"), ("network", 1, ".textpoint")):
        name = page.locator(f"#chart-{chart} {names}").first.text_content()
        point = page.locator(f"#chart-{chart} .trace").nth(trace).locator(".point").first
        point.evaluate("(point) => point.scrollIntoView({block: 'center'})")
        point.hover(force=True)
        page.wait_for_selector(f"#chart-{chart} .hovertext")
        point.click(force=True)
        page.wait_for_selector("#item-clear")
        assert page.input_value("#item") == name
        choose(page, "")
    button = page.locator("#rule-table td button").first
    name = button.inner_text()
    button.click()
    assert page.inner_text("#top h2") == f"Top rules: {name}"


def test_changes_match_the_view(page, shop):
    assert total(page, "change-table") == count(shop, "mined.rule_changes")
    page.select_option("#change", "new")
    assert total(page, "change-table") == count(shop, "mined.rule_changes WHERE change = 'new'")


def test_segments_show_real_units_and_their_own_rules(page, shop):
    db = basket.connect(shop)
    spend = db.sql(
        "SELECT median(value) AS m FROM mined.segment_features WHERE feature = 'spend' "
        "GROUP BY segment ORDER BY segment"
    ).m
    cells = page.locator("#profiles tr", has=page.locator("th >> text='spend'")).locator("td").all_inner_texts()
    assert [float(re.sub("[^0-9.]", "", cell)) for cell in cells[:-1]] == pytest.approx(list(spend), rel=0.006)
    profiles = db.segments()
    assert [bars["x"] for bars in traces(page, "sizes")] == [list(profiles.share), list(profiles.revenue_share)]
    assert [sum(int(tip.split()[0]) for tip in points["hovertext"]) for points in traces(page, "map")] == list(
        profiles["size"]
    )
    assert len({points["marker"]["symbol"] for points in traces(page, "map")}) == len(profiles)
    own = db.groups(show="rules", group="1")
    known = {(f"Of {rule.lhs_count:,} baskets with {rule.lhs_labels[0]}") for rule in own.itertuples()}
    assert page.inner_text(".segment-rules[data-segment='1'] .own li").startswith(tuple(known))


def test_a_segments_rules_say_how_many_more_there_are(page, shop):
    box = page.locator(".segment-rules[data-segment='1']")
    own = len(basket.connect(shop).groups(show="rules", group="1"))
    assert box.locator(".own + details summary").inner_text() == f"{own - box.locator('.own li').count()} more"
    box.locator(".own + details summary").click()
    box.locator("details .own").wait_for()
    assert box.locator(".own li").count() == own


def test_the_cart_ranks_as_recommend_does(page, shop):
    db = basket.connect(shop)
    chance, rules, seen = random.Random(1), db.rules(all=True), set()
    sides, codes = list(rules.lhs), list(db.sql("SELECT item FROM mined.items ORDER BY item").item)
    for cart in [[], *(chance.choice(sides) + chance.choice(sides) + chance.sample(codes, n) for n in range(4))]:
        wanted = db.recommend(cart)
        assert offers(page, cart) == list(wanted.label), cart
        reasons = [text.partition(":")[0].lower() for text in page.locator("#offers .note").all_inner_texts()]
        assert reasons == list(wanted.reason.str.lower())
        seen.update(wanted.source)
    assert seen == {"rule", "similar_baskets", "best_seller"}


def test_a_cut_cart_is_exact_unless_it_says_so(visit, tmp_path, monkeypatch):
    chance = random.Random(2)
    connection = sales(
        [[item for at, item in enumerate("abcdefgh") if chance.random() < 0.8 - at / 20] for _ in range(200)]
    )
    db = basket.connect(connection)
    db.mine("sales", min_count=10, min_confidence=0.3, exclude=["h"], examine="none")
    monkeypatch.setattr(workflow, "MOST_LONG_VOTES", 150)
    monkeypatch.setattr(workflow, "MOST_SINGLE_VOTES", 30)
    with visit(write_report(connection, tmp_path)) as page:
        assert "not judged" in page.inner_text("#top")
        for cart in (["a"], ["b", "d"], ["a", "c"]):
            assert offers(page, cart) == list(db.recommend(cart).label)
            assert not page.is_visible("#cart-cut")
        for cart, lacking in [("abc", "more than 2 items on the left"), ("g", "such as g, did not fit")]:
            offers(page, cart)
            assert lacking in page.inner_text("#cart-cut")


def test_it_works_by_keyboard_alone(page):
    def tab_to(selector):
        for _ in range(90):
            page.keyboard.press("Tab")
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    page.focus("nav a:visible")
    tab_to("#item")
    page.keyboard.type("spaghet\n")
    assert page.inner_text("#top h2") == "Top rules: Spaghetti"
    tab_to("#rule-table th:nth-child(9) button")
    page.keyboard.press("Enter")
    lifts = [float(lift) for lift in column(page, "rule-table", "Lift")]
    assert lifts == sorted(lifts, reverse=True)
    assert page.inner_text("#rule-table th[aria-sort=descending]") == "Lift"
    tab_to("#cart-item")
    page.keyboard.type("nappies\n")
    assert "Nappies ×" in page.inner_text("#cart-items")
    assert page.evaluate("[...document.querySelectorAll('input, select')].every((field) => field.labels.length)")


def rules_of_cell(shop, left, right):
    db = basket.connect(shop)
    category = dict(db.sql("SELECT item, category FROM demo_products").to_numpy())
    return sum(left in map(category.get, r.lhs) and right in map(category.get, r.rhs) for r in db.rules().itertuples())


def test_a_cell_of_the_matrix_opens_its_rules_by_mouse_and_keyboard(page, shop):
    page.fill("#search", "no such thing")
    dot = page.locator("#chart-matrix .point").first
    dot.evaluate("(point) => point.scrollIntoView({block: 'center'})")
    dot.hover(force=True)
    page.wait_for_selector("#chart-matrix .hovertext")
    dot.click(force=True)
    cell = traces(page, "matrix")[0]["customdata"][0]
    assert page.inner_text("#narrowed") == "{} → {} ×".format(*cell)
    assert total(page, "rule-table") == rules_of_cell(shop, *cell)

    page.focus("#chart-matrix .point[tabindex='0']")
    page.keyboard.press("ArrowDown")
    name = page.evaluate("document.activeElement.ariaLabel").partition(":")[0]
    page.keyboard.press("Enter")
    assert page.inner_text("#narrowed") == f"{name} ×"
    assert total(page, "rule-table") == rules_of_cell(shop, *name.split(" → "))
    assert page.evaluate("document.activeElement.matches('#rule-table .scroll')")
    page.click("#narrowed button")
    assert total(page, "rule-table") == count(shop, "mined.top_rules")


def test_search_and_across_know_categories(page, shop):
    db = basket.connect(shop)
    page.fill("#search", "alcohol")
    alcohol = set(db.sql("SELECT item FROM demo_products WHERE category = 'Alcohol'").item)
    assert total(page, "rule-table") == sum(bool(alcohol & {*r.lhs, *r.rhs}) for r in db.rules().itertuples()) > 0
    page.fill("#search", "")
    page.select_option("#across", "category")
    assert total(page, "rule-table") == len(db.rules(across="category")) < len(db.rules())


def test_filters_and_order_reach_the_csv_and_outlast_a_reload(page, shop):
    choose(page, "Spaghetti")
    page.select_option("#verdict", "all")
    page.fill("#least-revenue", "3000")
    page.fill("#without", "parmesan")
    page.press("#without", "Enter")
    page.click("#rule-table th >> text='Revenue'")
    page.click("nav a[href='#changes']")
    page.wait_for_function("() => location.hash.includes('item=')")
    page.reload()
    page.wait_for_selector("body[data-ready]")
    has = "list_contains(lhs_labels || rhs_labels, '{}')".format
    wanted = f"{has('Spaghetti')} AND NOT {has('Parmesan')} AND revenue >= 3000"
    revenues = (
        basket.connect(shop).sql(f"SELECT revenue FROM mined.rule_measures WHERE {wanted} ORDER BY 1 DESC").revenue
    )
    assert len(revenues) > 2
    assert [float(row["Revenue"]) for row in saved_rows(page, "rule-table")] == pytest.approx(list(revenues))
    assert page.input_value("#item") == "Spaghetti"


def test_typing_an_item_does_not_scroll_and_emptying_the_box_clears_it(page):
    page.focus("#item")
    page.evaluate("scrollTo(0, 1500)")
    page.keyboard.type("napp")
    assert page.evaluate("scrollY") == 1500
    page.keyboard.press("Enter")
    assert page.inner_text("#top h2") == "Top rules: Nappies"
    page.fill("#item", "")
    assert page.inner_text("#top h2") == "Top rules"


def test_the_matrix_does_not_overprint_when_opened_on_a_phone(visit, shop_report):
    with visit(shop_report, width=390) as page:
        assert not overlaps(page, "#chart-matrix .xtick text")


def test_the_table_fits_a4(page):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1032})
    try:
        assert page.locator("#rule-table th:visible").count() == 12
        assert not sticking_out(page, ".paged td, .paged th, .main-svg")
    finally:
        page.emulate_media(media="screen")


def test_an_unknown_item_is_said_to_be_so(page):
    choose(page, "zzz")
    assert "No item" in page.evaluate("document.getElementById('item').validationMessage")
    assert page.inner_text("#top h2") == "Top rules"


def test_nothing_sticks_out_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function("() => document.querySelector('#chart-map svg').clientWidth < 360")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("document.querySelector('#rule-table table').scrollWidth") < 360


def test_names_stay_text(visit, tmp_path):
    connection = sales([HOSTILE[at : at + 2] for at in range(0, len(HOSTILE), 2)] * 30)
    basket.connect(connection).mine("sales", min_count=5, name=HOSTILE[0])
    with visit(write_report(connection, tmp_path)) as page:
        assert page.inner_text("h1") == HOSTILE[0]
        page.select_option("#verdict", "all")
        assert sorted(column(page, "rule-table", "Also had")) == sorted(HOSTILE)
        saved = {row["Also had"]: row for row in saved_rows(page, "rule-table")}
        assert set(saved) == {f"'{name}" if name in ("007", "7", "=1+1") else name for name in HOSTILE}
        assert json.loads(saved["'007"]["Also had (codes)"]) == ["007"]
        ticks = page.locator("#chart-items .ytick").all_text_contents()
        assert len(ticks) == len(HOSTILE)
        assert set(ticks) >= set(HOSTILE[1:])
        for name in (HOSTILE[0], "7", "__proto__"):
            choose(page, name)
            assert page.text_content("#top h2") == f"Top rules: {name}"
            assert total(page, "rule-table") == 2
        assert offers(page, [HOSTILE[0]])[0] == HOSTILE[1]
        assert not page.locator("main img, main script, main a[href=x]").count()


def test_an_empty_run_gives_a_helpful_page(visit, tmp_path):
    connection = sales([["a"], ["b"], ["a", "b"], ["c"]])
    run = basket.connect(connection).mine("sales", min_count=2)
    with visit(write_report(connection, tmp_path)) as page:
        assert page.inner_text("h2") == "No rules were found"
        assert run.summary["notices"][0] in page.inner_text(".notice")
        assert traces(page, "items")[0]["x"] == [2, 2, 1]
