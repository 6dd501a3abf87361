"""In a browser: the first screen's steps can be followed, and the page is easy to find one's way in."""

import re
import shlex

import pytest

import basket
from basket.cli import main
from basket.report.words import money, number, percent
from tests.report.market import CUSTOMERS, DESCRIBED, FADING, SWEETS, market, market_lines
from tests.report.reading import all_text_of, choose, column, reset, saved_rows, total, traces, write_report


@pytest.fixture(scope="module")
def connection():
    return market()


@pytest.fixture(scope="module")
def db(connection):
    return basket.connect(connection)


@pytest.fixture(scope="module")
def file(connection, tmp_path_factory):
    return write_report(connection, tmp_path_factory.mktemp("market"))


@pytest.fixture(scope="module")
def opened(visit, file):
    with visit(file) as page:
        yield page


@pytest.fixture
def page(opened):
    yield opened
    reset(opened)


def step(page, action):
    return page.locator("#steps li", has=page.locator(f"h3:text-is('{action}')"))


def in_view(page, selector):
    page.wait_for_function(
        """(selector) => {
            const { top, height } = document.querySelector(selector).getBoundingClientRect();
            return height > 0 && top >= document.querySelector(".bar").offsetHeight && top < innerHeight / 2;
        }""",
        arg=selector,
    )
    return True


def test_pairs_are_complements_by_extra_revenue_and_never_fees_or_flavours(page, db):
    rules = db.rules(sort="extra_revenue")
    assert {"yoghurt", "bag"} <= {word for names in rules.lhs_labels[:3] for word in names[0].split()}
    subjects = step(page, "Offer together").locator("a").all_inner_texts()
    assert len(subjects) == 3
    assert not re.search("postage|yoghurt|jumbo|share", " ".join(subjects))
    wanted = [rule for rule in rules.itertuples() if f"{rule.lhs_labels[0]} with {rule.rhs_labels[0]}" in subjects]
    assert {"croissant", "wafers"} <= {name for rule in wanted[:2] for name in rule.lhs_labels + rule.rhs_labels}
    assert step(page, "Offer together").locator(".worth").all_inner_texts() == [
        f"{r.extra_revenue:,.0f} extra revenue ({r.extra_revenue_low:,.0f}\xa0to\xa0{r.extra_revenue_high:,.0f})"
        for r in wanted
    ]


def test_a_pair_opens_on_its_own_row(page):
    link = step(page, "Offer together").locator("a").last
    left, right = link.inner_text().split(" with ")
    link.click()
    assert in_view(page, "#rule-table")
    assert (column(page, "rule-table", "Baskets with"), column(page, "rule-table", "Also had")) == ([left], [right])
    page.click("#rule-table .only button")
    assert total(page, "rule-table") > 15


def test_fading_customers_are_counted_and_never_named(page, db, file):
    fading = db.segments(show="fading")
    assert len({f"person-{n}" for n in range(FADING)} & set(fading.id)) >= FADING - 1
    text = step(page, "Win back").inner_text()
    assert f"{len(fading)} fading customers" in text and f"{fading.shortfall.sum():,.0f} below their usual" in text
    step(page, "Win back").locator("a").click()
    assert in_view(page, "#fading")
    assert f"{fading.usual_spend.sum():,.0f}" in page.inner_text("#fading table")
    assert "person-" not in all_text_of(file)


def test_without_a_review_the_step_names_a_category_and_the_command(page):
    lines = market_lines()
    sweets = lines[lines.description.isin(SWEETS[1:])].groupby("sku").price.sum().sort_values()
    text = step(page, "Review").inner_text()
    assert "basket review DB Sweets" in text and f"{sweets.sum():,.0f} revenue" in text
    assert f"its 7 products make only {percent(sweets[:3].sum() / sweets.sum())}" in text
    step(page, "Review").locator("a").click()
    assert in_view(page, "#ranges")


def test_the_lines_and_the_money_reconcile(page):
    lines = market_lines()
    rows = dict(row.split("\t") for row in page.locator("#reconciled tr").all_inner_texts())
    assert (rows["Read"], rows["Net"]) == (f"{len(lines):,}", f"{lines.price.sum():,.2f}")
    assert "customer_id\tcustomer" in page.inner_text("#reading")


def test_descriptions_give_their_figures_and_each_segments_coverage(page, db):
    sizes = db.segments().set_index("segment")["size"]
    rows = {
        cells[0]: cells[1:]
        for cells in (row.split("\t") for row in page.locator("#description-table tbody tr").all_inner_texts())
    }
    assert rows["customers described"] == [
        f"{DESCRIBED} of {sizes[1]}",
        f"0 of {sizes[2]}",
        f"{DESCRIBED} of {CUSTOMERS}",
    ]
    assert (rows["home = flat"], rows["rooms"]) == (["50\xa0%", "–", "50\xa0%"], ["3", "–", "3"])
    assert "Nothing is known of segment 2" in page.inner_text("#described")
    assert f"{CUSTOMERS - DESCRIBED} customers of whom --describe knows nothing" in page.inner_text("#segments .facts")


def test_an_arrow_agrees_with_its_figure_and_every_feature_can_be_reached(page, db):
    rows = page.locator("#profiles tbody tr")
    assert page.locator("#profiles tbody tr:visible").count() < rows.count()
    page.check("#profile-panel .unfold input")
    assert page.locator("#profiles tbody tr:visible").count() == 2 + db.segments(show="traits").feature.nunique()
    marked = 0
    for row in rows.all_inner_texts():
        *own, overall = cells = row.split("\t")[1:]
        figures = [float(re.sub(r"[^\d.]", "", cell) or "nan") for cell in cells]
        for cell, figure in zip(own, figures, strict=False):
            marked += cell[0] in "▲▼"
            assert {"▲": figure > figures[-1], "▼": figure < figures[-1]}.get(cell[0], True), (row, overall)
    assert marked


def test_the_maps_axis_is_named_for_its_feature(page):
    assert re.fullmatch("→ (rising|falling): orders", page.text_content("#chart-map .xtitle"))
    loyal, rare = (trace["x"][0] for trace in traces(page, "map"))
    assert ("rising" in page.text_content("#chart-map .xtitle")) == (loyal > rare)


def test_the_command_for_rules_by_segment_keeps_the_rules(page, connection, db, tmp_path):
    copy = str(tmp_path / "copy.duckdb")
    connection.execute(f"ATTACH '{copy}' AS copy; USE copy")
    connection.execute("CREATE TABLE sales AS FROM memory.sales; USE memory; DETACH copy")
    again = basket.connect(copy)
    again.segment("sales", features="frequency", k=2)
    _, *arguments = shlex.split(page.inner_text(".not-mined code"))
    assert main([copy if argument == "DB" else argument for argument in arguments]) == 0
    assert set(again.rules(all=True).rule_id) == set(db.rules(all=True).rule_id)
    assert len(again.groups(show="rules"))


def test_all_that_a_text_fits_is_left_out_and_stays_out(page):
    page.select_option("#verdict", "all")
    for text in ("postage", "ice"):
        page.fill("#without", text)
        page.press("#without", "Enter")
    names = {row[side] for row in saved_rows(page, "rule-table") for side in ("Baskets with", "Also had")}
    assert "orange juice" in names and not names & {"postage", "dotcom postage", "vanilla ice cream"}
    page.focus("#chart-matrix .point[tabindex='0']")
    page.keyboard.press("Enter")
    assert page.locator("#narrowed li").all_inner_texts()[1:] == [
        "without postage (2 items) ×",
        "without ice (1 item) ×",
    ]


def test_the_matrix_says_what_it_cut_and_leads_to_it(page):
    assert re.match(r"It has room for 14 of \d\d rows", page.inner_text("#matrix-cut"))
    drawn = {left for left, _ in traces(page, "matrix")[0]["customdata"]}
    listed = page.locator("#cell-form select").first.locator("option").all_text_contents()
    for group in [name for name in listed if name.startswith(("Aisle", "Shelf")) and name not in drawn]:
        page.locator("#cell-form select").first.select_option(group)
        page.click("#cell-form button")
        if names := column(page, "rule-table", "Baskets with"):
            assert {name.count("x") for name in names} == {int(group.split()[1])}
            return
    pytest.fail("No category that was cut leads to a rule.")


def test_a_word_goes_before_a_part_of_one_and_the_scorecard_comes_into_view(page):
    page.evaluate("scrollTo(0, 2000)")
    choose(page, "ice")
    assert page.inner_text("#item-name") == "vanilla ice cream"
    assert in_view(page, "#item-page")
    page.evaluate("scrollTo(0, 2000)")
    page.click("nav >> text=Scorecard")
    assert in_view(page, "#item-page")


def test_back_leads_from_a_scorecard_to_the_place_before(page):
    name = page.locator("#rule-table td button").first
    name.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    name.dispatch_event("click")
    assert in_view(page, "#item-page")
    page.go_back()
    page.wait_for_selector("#item-page", state="hidden")
    page.wait_for_function("(place) => scrollY === place", arg=place)


def test_a_reload_keeps_the_place_the_page_the_ties_and_the_cart(page):
    page.select_option("#verdict", "all")
    for title in ("Baskets", "Verdict"):
        page.click(f"#rule-table th >> text='{title}'")
    page.click("#rule-table .next")
    page.fill("#cart-item", "wafers")
    page.press("#cart-item", "Enter")
    page.evaluate("scrollTo(0, 2345)")
    page.wait_for_function("() => history.state?.top === 2345")
    before = [page.inner_text(part) for part in ("#rule-table", "#cart")]
    assert "16–30" in before[0] and "wafers ×" in before[1]
    page.reload()
    page.wait_for_selector("body[data-ready]")
    assert [page.inner_text(part) for part in ("#rule-table", "#cart")] == before
    assert page.evaluate("scrollY") == 2345


def test_two_products_of_one_name_have_dots_that_can_be_told_apart(page):
    choose(page, "L5")
    names = traces(page, "network")[1]["text"]
    assert len(set(names)) == len(names) >= 2
    assert any("[R5]" in name for name in names)


def test_sentences_and_tables_round_once_and_alike(page, db):
    values = [0.125, 0.00125, 0.345, 0.0995, 0.995, 0.99949, 0.12449]
    script = page.evaluate("document.querySelector('script[type=module]').textContent").partition("const itemsOf")[0]
    assert page.evaluate(f"(values) => {{ {script}; return values.map(percent) }}", values) == list(
        map(percent, values)
    )
    assert (percent(0.125), money(100.5), number(100.5), money(-0.001)) == ("13\xa0%", "101", "101", "0.00")
    choose(page, "wafers")
    score = db.items(item="wafers").iloc[0]
    assert f"{percent(score.customer_share)} of all" in page.inner_text("#item-figures")


def test_no_sentence_runs_into_the_next(page):
    assert re.findall(r"[a-z]\.[A-Z][a-z]+", page.inner_text("main")) == []
