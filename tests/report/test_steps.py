"""In a browser: what the first screen passes over, and how it words small and moneyless shops."""

import random
import re
import shlex
from datetime import date

import duckdb
import pandas as pd
import pytest

import basket
from basket.cli import main
from basket.report.words import shortfall, with_measure
from tests.report.market import market_lines
from tests.report.people_shop import database
from tests.report.reading import all_text_of, traces, write_report

pytestmark = pytest.mark.slow


def hardware(slope=1):
    """Crating comes only with slabs. One of two brushes sells with varnish. Nothing links the ranges."""
    chance, lines = random.Random(0), []
    goods = [(f"{kind} {letter}", kind, price) for kind, price in (("Tiles", 9), ("Locks", 5)) for letter in "abcdef"]
    goods = [(name, kind, price * (1 + at % 6) ** slope) for at, (name, kind, price) in enumerate(goods)]
    goods += [(name, name, 7) for name in ("Slab", "Brush", "Brush ", "Varnish", "Postage")]
    for order in range(1500):
        bought = {one for one in goods if chance.random() < 0.15}
        bought |= {("Crating", "Crating", 50)} if goods[12] in bought and chance.random() < 0.7 else set()
        bought |= {goods[15]} if goods[13] in bought and chance.random() < 0.6 else set()
        lines += [(order, f"#{name}#", name.strip(), kind.strip(), price) for name, kind, price in sorted(bought)]
    return pd.DataFrame(lines, columns=["order_id", "sku", "description", "category", "price"])


def test_steps_pass_over_tied_pairs_and_empty_reviews_and_tell_namesakes_apart(visit, tmp_path):
    connection = database(sales=hardware())
    db = basket.connect(connection)
    db.mine("sales", min_count=30, max_length=2)
    assert "Crating" in {name for rule in db.rules().itertuples() for name in (*rule.lhs_labels, *rule.rhs_labels)}
    db.review("Tiles")
    with visit(write_report(connection, tmp_path)) as page:
        review, pair = page.locator("#steps li a").all_inner_texts()
        assert review == "Locks" and "Brush [#Brush#]" in pair and "Varnish" in pair
        assert re.search("offered: “Postage”.*--fee ITEM", page.inner_text("#fees"))
        assert "this run read none" in page.inner_text("#missing")
    db.review("Locks")
    with visit(write_report(connection, tmp_path)) as page:
        assert page.locator("#steps h3").all_text_contents() == ["Offer together"]


def test_a_lone_customers_revenue_cannot_be_read_or_worked_out(visit, tmp_path):
    spend = [98765, *[100] * 12, *[1000] * 20]
    connection = database(people=pd.DataFrame({"id": [f"person-{n}" for n in range(33)], "spend": spend}))
    basket.connect(connection).segment("people", id="id", features="spend", amount="spend", k=3, scale="none")
    file = write_report(connection, tmp_path)
    with visit(file) as page:
        _, *cells = page.locator("#profiles tr", has_text="total revenue").inner_text().split("\t")
        assert sorted(cells) == sorted(["20,000", "–", "–", f"{sum(spend):,}"])
        assert sorted(traces(page, "sizes")[1]["text"]) == ["", "", "17\xa0%"]
    assert not re.search(f"98,?765|{str(98765 / sum(spend))[:6]}", all_text_of(file))
    assert "98,765" in all_text_of(write_report(connection, tmp_path, customer_ids=True))


def test_without_money_figures_have_their_noun(visit, tmp_path):
    connection = database(sales=market_lines().drop(columns="price"))
    basket.connect(connection).segment("sales", k=2, features="frequency,trend")
    with visit(write_report(connection, tmp_path)) as page:
        figures = r"(?s)(\d+) items below their usual.*bought (\d+) items? in .* usual (\d+)\."
        short, recent, usual = map(int, re.search(figures, page.inner_text("#steps")).groups())
        assert short == usual - recent
        assert "recent ÷ usual items" in page.inner_text("#profiles")


def test_a_shortfall_adds_up_as_it_is_shown():
    assert shortfall(4666.6, 236.4, "spend") == ("4,667", "236", "4,431")
    assert shortfall(8.126, 2, "spend") == ("8.13", "2.00", "6.13")
    assert [with_measure(figure, "units") for figure in shortfall(8.6, 1, "units")] == ["9 units", "1 unit", "8 units"]


def cycle_shop():
    """Each planted pair shares a word or an ending. Scrapping comes only with tubes, of either size."""
    chance, lines = random.Random(0), []
    price = {"Bike light": 30, "Bike lock": 70, "Kakaowaffel": 90, "Honigwaffel": 90, "Scrapping": 400}
    price |= {"Tube 26": 8, "Tube 28": 8, "Pump": 20, "Gauge": 10} | {f"Part {letter}": 5 for letter in "abcdefghij"}
    follows = {"Bike light": "Bike lock", "Kakaowaffel": "Honigwaffel", "Pump": "Gauge"}
    follows |= {"Tube 26": "Scrapping", "Tube 28": "Scrapping"}
    for order in range(2500):
        bought = {name for name in price if name != "Scrapping" and chance.random() < 0.12}
        bought |= {follows[name] for name in sorted(bought) if name in follows and chance.random() < 0.6}
        for name in sorted(bought):
            shelf = "Tubes" if name.startswith("Tube") else "Workshop" if name == "Scrapping" else "Other"
            lines.append((order, name, shelf, price[name]))
    return pd.DataFrame(lines, columns=["order_id", "item", "category", "price"])


def test_values_tell_complements_from_flavours_and_a_charge_without_a_name_is_asked_about(visit, tmp_path):
    connection = database(sales=cycle_shop())
    rules = basket.connect(connection).mine("sales", min_count=30, max_length=2).rules(sort="extra_revenue")
    assert (rules.relation == "complement").all() and "Scrapping" in {*rules.lhs[0], *rules.rhs[0]}
    with visit(write_report(connection, tmp_path)) as page:
        offered = [set(text.split(" with ")) for text in page.locator("#steps li a").all_inner_texts()]
        assert [pair for pair in offered if len(pair) == 2] == [{"Bike light", "Bike lock"}, {"Pump", "Gauge"}]
        assert re.search(r"Is this a fee\? “Scrapping” seems to sell only with “Tubes”", page.inner_text("#riders"))


def test_an_even_range_is_not_said_to_have_slow_sellers(visit, tmp_path):
    connection = database(sales=hardware(slope=0))
    basket.connect(connection).mine("sales", min_count=30, max_length=2)
    with visit(write_report(connection, tmp_path)) as page:
        assert "Tiles" in page.inner_text("#ranges")
        assert page.locator("#steps h3").all_text_contents() == ["Offer together"]


def test_a_step_on_a_segment_opens_on_that_segment(visit, tmp_path):
    connection = database(sales=market_lines().loc[lambda lines: lines.order_date < date(2025, 9, 1)])
    run = basket.connect(connection).segment("sales", method="rfm")
    with visit(write_report(connection, tmp_path)) as page:
        number, label = re.fullmatch(r"Segment (\d+): (.*)", page.inner_text("#steps li a")).groups()
        page.click("#steps li a")
        page.wait_for_function("Math.abs(document.querySelector('#one-segment').getBoundingClientRect().top) < 450")
        text, size = page.inner_text("#one-segment"), run.profiles().set_index("segment")["size"][int(number)]
        assert run.summary["rfm_groups"][label] in text and f"customers\t{size}\t" in text and "--show members" in text


def test_a_reviews_command_reads_the_reviews_own_lines(visit, tmp_path):
    file = tmp_path / "shop.duckdb"
    with duckdb.connect(file) as connection:
        connection.from_df(market_lines()).create("sales")
    db = basket.connect(file)
    revenue = db.review("Sweets", table="sales").categories().revenue[0]
    db.mine("sales", where="order_date < '2025-04-01'")
    with visit(write_report(file, tmp_path)) as page:
        _, verb, _, *flags = shlex.split(page.inner_text("#category-1 .note code"))
    assert main([verb, str(file), *flags]) == 0
    assert list(db.sql("SELECT revenue FROM mined.category_reviews").revenue) == [revenue]
