"""A report shows a value only if it describes a product, a store or a time, or if many customers share it."""

import random
import re
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

import basket
from basket.cli import main
from basket.lines import personal
from basket.report.notebook import display_runs, run_html
from basket.report.privacy.gate import Gate
from basket.report.privacy.settings import may_quote_condition
from basket.runs.runs import Run
from tests.report.people_shop import MARK, PRODUCTS, QUICK, database, forget_evidence, order_lines, person
from tests.report.reading import all_text_of, choose, column, data_of, markup_of, write_report


def named(buyer, order):
    return person(buyer)


def customer(buyer, order):
    return 1 + buyer


def cashiers(count):
    return lambda buyer, order: f"cashier {order % count}"


@pytest.fixture
def text_of(tmp_path):
    return lambda connection, **flags: all_text_of(write_report(connection, tmp_path, **flags))


def mined(lines, **flags):
    connection = database(sales=lines)
    basket.connect(connection).mine("sales", **QUICK | flags)
    return connection


# The column that holds people, the shop's other columns, and how the run uses it.
PEOPLE = [
    ("Billing Name", {"user_id": cashiers(4)}, {"attribute": "Billing Name", "customer": "user_id"}),
    ("sold_to", {"people": 25}, {"attribute": "sold_to"}),
    ("sold_to", {"people": 25}, {"level": "sold_to"}),
    ("Kunde", {"user_id": cashiers(25), "people": 12}, {"attribute": "Kunde", "customer": "user_id"}),
    ("x7", {"people": 3}, {"attribute": "x7"}),
    ("x7", {"people": 25}, {"level": "x7"}),
    ("category", {"people": 25}, {"level": "category"}),
    ("x7", {}, {"item": "x7"}),
    ("product", {}, {"item": "product"}),
    ("x7", {"people": 25}, {"item": "x7", "basket": "sku"}),
    ("x7", {"customer_id": customer}, {"item": "x7", "basket": "order_date"}),
    ("x7", {"people": 2}, {"label": "x7"}),
    ("description", {}, {"label": "description"}),
    ("store", {"customer_id": customer}, {"attribute": "store"}),
    ("x7", {"customer_id": customer}, {"attribute": "x7", "store": "x7"}),
    ("x7", {"customer_id": lambda buyer, order: 4 * buyer + order % 4, "people": 20}, {"attribute": "x7"}),
]


@pytest.mark.parametrize(
    ("name", "others", "flags"),
    PEOPLE,
    ids=lambda part: "-".join(part) if type(part) is dict else part,
)
def test_people_are_left_out_until_their_column_is_allowed(text_of, caplog, name, others, flags):
    connection = mined(order_lines(**{name: named}, **others), **flags)
    text = text_of(connection)
    assert MARK not in text
    assert f"Values of “{name}” are left out" in text and "--show-values" in text
    assert f'Left out values of "{name}"' in caplog.text
    allowed = text_of(connection, show_values=name.upper())
    assert MARK in allowed and "It holds no customer ids" not in allowed


@pytest.mark.parametrize("flags", [{"attribute": "x7"}, {"level": "x7"}, {"item": "x7"}, {"label": "x7"}], ids=str)
def test_people_of_the_run_before_or_of_an_earlier_release(text_of, flags):
    connection = mined(order_lines(25, x7=named, user_id=cashiers(4)), customer="user_id", **flags)
    forget_evidence(connection)
    assert MARK not in text_of(connection)
    basket.connect(connection).mine("sales", **QUICK)
    text = text_of(connection)
    assert MARK not in text and "tin a" in text


@pytest.mark.parametrize("flags", [{}, {"customer": "none"}], ids=str)
def test_a_run_without_customers_says_that_it_cannot_tell(text_of, flags):
    connection = mined(order_lines(orders=40, plan=lambda buyer, order: "gold"), attribute="plan", **flags)
    assert "Values of “plan” are left out: the run had no customer column" in text_of(connection)


def test_changes_keep_their_rules_and_lose_their_names(tmp_path):
    connection = mined(order_lines(25, sold_to=named), attribute="sold_to")
    basket.connect(connection).mine("sales", **QUICK)
    file = write_report(connection, tmp_path)
    assert MARK not in all_text_of(file)
    changes = data_of(file)["mined"]["changes"]
    allowed = data_of(write_report(connection, tmp_path, show_values="sold_to"))["mined"]["changes"]
    assert len(changes) == len(allowed) > 0 and MARK in str(allowed)


def test_what_describes_products_stores_and_times_needs_no_customers(text_of):
    lines = order_lines(store=lambda buyer, order: f"pier {order % 3}").rename(columns={"sku": "Produto"})
    lines["Texto"], lines["marca"] = "big " + lines.Produto, lines.Produto.map(lambda tin: f"make {tin[-1] < 'f'}")
    lines["category"] = lines.Produto.map(lambda tin: f"shelf {tin[-1] < 'c'}")
    connection = mined(lines, item="Produto", label="Texto", attribute=["store", "weekday", "marca"])
    text = text_of(connection)
    assert all(value in text for value in ("big tin a", "pier 2", "(weekday)", "make True", "shelf True"))
    assert "hidden-values" not in text
    forget_evidence(connection)
    assert all(value in text_of(connection) for value in ("tin a", "pier 2", "(weekday)", "shelf True"))


def test_a_sample_of_the_baskets_tells_as_much(text_of, monkeypatch):
    monkeypatch.setattr(personal, "SAMPLE_LINES", 200)
    lines = order_lines(x7=named).rename(columns={"sku": "Produto"}).sort_values("Produto")
    text = text_of(mined(lines, item="Produto", label="x7"))
    assert MARK not in text and "tin a" in text


def test_of_a_shared_column_only_the_rare_values_and_the_ids_are_left_out(text_of):
    def plan(buyer, order):
        return person(buyer) if buyer < 3 else f" {MARK.upper()}-0{buyer % 2 + 7}" if buyer < 40 else "gold"

    text = text_of(mined(order_lines(customer_id=lambda buyer, order: f"{MARK}{buyer}", plan=plan), attribute="plan"))
    assert "gold (plan)" in text and MARK not in text.lower()


def test_a_shared_number_that_is_an_id_is_left_out(text_of):
    lines = order_lines(customer_id=customer, x7=lambda buyer, order: ("20", "60", "none")[buyer % 3])
    text = text_of(mined(lines, attribute="x7"))
    assert "x7=none" in text and "x7=20" not in text and "x7=60" not in text


def test_the_categories_of_a_hierarchy_stay_beside_given_ones(text_of):
    connection = database(
        sales=order_lines(),
        shelves=pd.DataFrame({"sku": PRODUCTS, "Regal": ["top", "low"] * 5}),
        makers=pd.DataFrame({"sku": PRODUCTS, "maker": ["north"] * 5 + ["south"] * 5}),
    )
    basket.connect(connection).mine("sales", hierarchy="shelves", **QUICK)
    text = text_of(connection, categories="makers")
    assert "top (Regal)" in text and "south" in text and "hidden-values" not in text


def test_a_product_that_is_a_customer_or_an_address_is_left_out(text_of):
    lines = order_lines(customer_id=named)
    lines["sku"] = lines.sku.replace({"tin c": person(3).upper(), "tin d": f"gift for {MARK}@example.org"})
    text = text_of(mined(lines))
    assert MARK not in text.lower() and "tin a" in text


def test_categories_that_are_people(text_of):
    lines = order_lines()
    lines["category"] = [person(n % 83) for n in range(len(lines))]
    lines.loc[::40, "sku"] = [f"rarity {n}" for n in range(len(lines[::40]))]
    connection = mined(lines)
    connection.execute("CREATE TABLE buyers AS SELECT sku, category AS x7 FROM sales")
    assert MARK in text_of(connection, show_values="category")
    assert MARK not in text_of(connection) + text_of(connection, categories="buyers")
    basket.connect(connection).mine("sales", hierarchy="buyers", **QUICK)
    assert MARK not in text_of(connection)


def test_the_answers_of_a_survey_are_no_products(text_of):
    rows = [{"x7": person(n % 5), "pet": ("cat", "dog")[n % 2], "score": n % 3} for n in range(60)]
    connection = mined(pd.DataFrame(rows))
    text = text_of(connection, show_values="pet")
    assert MARK not in text and "pet=cat" in text and "score=2" in text


def test_settings_and_notices_that_the_page_repeats(text_of):
    lines = order_lines(25, x7=lambda buyer, order: person(buyer).upper() if order % 2 else person(buyer))
    connection = mined(lines, item="x7", basket="sku", exclude=[person(1), f"{MARK}c*"], where=f"x7 <> '{person(3)}'")
    db = basket.connect(connection)
    run = db.mine("sales", item="x7", basket="sku", exclude=person(4), where=f"x7 <> '{person(5)}'", **QUICK)
    assert MARK in run.summary["notices"][-1].lower()
    assert MARK not in (text_of(connection) + run_html(run)).lower()
    assert person(4) in run_html(run, ["x7"]) and person(5) in run_html(run, ["x7"])
    db.mine(query=f"FROM sales WHERE x7 <> '{person(6)}'", name="sales", lhs=["tin a", "*b"], **QUICK)
    text = text_of(connection)
    assert MARK not in text.lower() and "limited to tin a and *b" in text


def test_which_conditions_are_quoted():
    for plain in ("qty > 0 AND NOT is_staff2", """CAST("sold at" AS DATE) >= TIMESTAMP '2024-01-31 00:00:00'"""):
        assert may_quote_condition(Gate(), plain)
    for telling in ("x <> 'ann'", "x <> 17850", "x = $$ann$$", "x > 0 -- not Ann", 'x IN ("Ann")', "x = 0.5"):
        assert not may_quote_condition(Gate(), telling)
    assert not may_quote_condition(Gate(), "birth_date = '1980-02-03'")
    assert may_quote_condition(Gate(asked=["X"]), "x NOT IN ('ann', 'o''b -- y')")
    assert not may_quote_condition(Gate(asked=["x"]), "x = 'ann' OR y = 'bob'")


# A column, how the ids are written, and the two values of the column, which are ids.
REFERENCES = [
    ("parent_customer_id", "C{}", ["C71017", "C71018"]),
    ("x7", "C{}", ["c-071017", "C 71018"]),
    ("x7", "C{}", ["C71917", "C71918"]),  # customers whom the run did not read
    ("x7", "C{}", [71017, 71018]),
    ("x7", "{}", ["CUST-71017", "CUST-71018"]),
    ("x7", "{}", [71017.0, 71018.0]),
    ("referred_by", "{}", [71917, 71918]),
]


@pytest.mark.parametrize(("name", "spelling", "ids"), REFERENCES, ids=str)
def test_ids_that_many_customers_share(text_of, name, spelling, ids):
    rows = [
        {
            "id": spelling.format(71000 + n),
            "age": 20 + n % 2 * 40 + n % 7,
            "pet": ("cat", "dog")[n % 2],
            name: ids[n % 2],
        }
        for n in range(60)
    ]
    connection = database(accounts=pd.DataFrame(rows))
    db = basket.connect(connection)
    for flags in ({"features": "age", "describe": "accounts"}, {"features": ["age", "pet", name]}):
        db.segment("accounts", id="id", k=2, fresh=True, **flags)
        text, allowed = (text_of(connection, **asked).replace(",", "") for asked in ({}, {"show_values": name}))
        number = str(ids[0]).removesuffix(".0")[-5:]
        assert number in allowed and number not in text
        assert "pet = cat" in text and f"--show-values {name}" in text


def test_ids_that_count_from_one_leave_the_demographics(text_of):
    rows = [
        {"id": n + 1, "age": 20 + n % 2 * 40 + n % 7, "kids": "01"[n % 2], "band": ("19-24", "65+")[n % 2]}
        | {"size": 1 + n % 2 * 3, "sponsor": (7, 8)[n % 2], "x7": (17, 18)[n % 2]}
        for n in range(100)
    ]
    connection = database(people=pd.DataFrame(rows))
    basket.connect(connection).segment("people", id="id", features="age", k=2, describe="people")
    text = text_of(connection)
    assert [name for name in rows[0] if f"Values of “{name}”" in text] == ["sponsor", "x7"]


def test_labels_of_segments_and_of_those_before(text_of):
    rows = [
        {"id": n, "age": n % 2 * 50 + n % 7, "odd": 0 if n else 9, "x7": person(n), "x8": person(n // 4)}
        | {"firm": f"firm {n % 2}" if n else person(0), "x9": f"{MARK}{n % 2}@example.org"}
        for n in range(180)
    ]
    connection = database(people=pd.DataFrame(rows))
    db = basket.connect(connection)
    for k in (3, 2):
        db.segment("people", id="id", features="age,odd,x7,x8,firm,x9", k=k, scale="zscore", where=f"x7 <> '{MARK}'")
        text = text_of(connection)
        assert MARK not in text and "firm = firm 1" in text
    assert MARK in " ".join(db.sql("SELECT label FROM mined.segment_profiles_history").label)
    assert MARK in text_of(connection, customer_ids=True)


@pytest.mark.parametrize("name", ["x7", "category"])
def test_segments_by_a_category_that_is_the_customer(text_of, name):
    connection = database(sales=order_lines(20, customer_id=customer, **{name: named}))
    basket.connect(connection).segment("sales", category=name, k=8)
    assert MARK in text_of(connection, show_values=name)
    assert MARK not in text_of(connection)


def test_charts_jobs_and_the_command_take_show_values(tmp_path, capsys):
    path = str(tmp_path / "shop.duckdb")
    with basket.connect(path) as db:
        db.mine(order_lines(25, sold_to=named, x7=named), attribute=["sold_to", "x7"], **QUICK)
        for item in (None, f"sold_to={person(1)}"):
            hidden, shown = (str(db.charts(item=item, show_values=asked)) for asked in ([], ["sold_to"]))
            assert MARK not in hidden and MARK in shown
    out = tmp_path / "report.html"
    assert main(["report", path, "--out", str(out), "--show-values", "sold_too"]) == 2
    assert 'Did you mean "sold_to"' in capsys.readouterr().err
    assert main(["report", path, "--out", str(out), "--show-values", "sold_to", "--show-values", "x7"]) == 0
    assert "hidden-values" not in markup_of(out)
    (tmp_path / "job.toml").write_text(
        'name = "frame"\nsource = "shop.duckdb"\n[report]\nout = "report.html"\nshow_values = ["x7"]\n'
    )
    basket.run_job(tmp_path / "job.toml")
    assert f"x7={MARK}" in all_text_of(out) and f"sold_to={MARK}" not in all_text_of(out)


def test_a_notebook_keeps_the_columns_that_were_allowed(monkeypatch):
    class Formatter(dict):
        for_type = dict.__setitem__

    formatter = Formatter()
    shell = SimpleNamespace(display_formatter=SimpleNamespace(formatters={"text/html": formatter}))
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    run = basket.connect().mine(order_lines(x7=named), where=f"x7 <> '{person(1)}'", **QUICK)
    assert MARK not in formatter[Run](run)
    display_runs(show_values="x7")
    basket.connect()
    assert MARK in formatter[Run](run)


def test_a_page_with_stand_ins_works(visit, tmp_path):
    connection = mined(order_lines(25, sold_to=named), attribute="sold_to")
    with visit(write_report(connection, tmp_path)) as page:
        assert "--show-values sold_to" in page.inner_text("#hidden-values")
        choose(page, "sold_to (hidden 1)")
        assert set(column(page, "rule-table", "Also had")) & set(PRODUCTS)
        assert MARK not in page.inner_text("body")


NAMES = ["x7", "Kunde", "navn", "note", "ref2", "Name", "ship to", "guestOf", "firma", "memo", "group", "Text", "party"]


@pytest.mark.parametrize("seed", range(16))
def test_a_marker_in_every_text_column_of_a_random_shop(text_of, seed):
    """All text but the products' is a person's, a household's, an order's, or the id of another customer."""
    chance = random.Random(seed)
    people, spelling = chance.choice([15, 40, 120]), chance.choice(["{}{}", "{}-{:04}", "{}{}@example.org"])
    of_people = [
        lambda buyer, order: person(buyer),
        lambda buyer, order: person(buyer // 3),
        lambda buyer, order: f"{person(buyer)} and family" if buyer % 2 else None,
        lambda buyer, order: spelling.format(MARK, buyer % 2).upper(),
    ]
    names = chance.sample(NAMES, 4)
    columns = {name: chance.choice([*of_people, lambda buyer, order: person(order)]) for name in names}
    columns |= {"who": lambda buyer, order: spelling.format(MARK, buyer), "clerk": cashiers(chance.choice([2, 4, 9]))}
    accounts = [
        {"who": spelling.format(MARK, n), "age": n % 2 * 50 + n % 7}
        | {name: make(n, 0) for name, make in zip(names, of_people, strict=True)}
        for n in range(people)
    ]
    connection = database(sales=order_lines(people, seed=seed, **columns), accounts=pd.DataFrame(accounts))
    db = basket.connect(connection)

    def where():
        return f"who <> '{spelling.format(MARK, chance.randrange(2, people))}'"

    db.segment("sales", customer="who", category=chance.choice(names), describe="accounts", k=3, where=where())
    db.segment("accounts", name="sales", id="who", features=["age", *chance.sample(names, 2)], k=3, fresh=True)
    for run in range(2):
        flags = {chance.choice(["attribute", "level", "label", "item"]): chance.choice([*names, "who"])}
        flags |= {"attribute": chance.sample(names, 2)} if chance.random() < 0.5 else {}
        flags["customer"] = chance.choice(["who", "clerk", "none"])
        if flags["customer"] == "who":
            flags |= chance.choice([{"by": "segment"}, {"next": "30 days"}, {"by": "clerk"}])
        db.mine("sales", where=where(), **QUICK | {"examine": chance.choice(["none", "promising"])} | flags)
        if run == 0 and seed % 2:
            forget_evidence(connection)
    for flags in ({}, {"run": 1}):
        assert not re.findall(f".{{0,40}}{MARK}.{{0,20}}", text_of(connection, **flags).lower())
    assert MARK in text_of(connection, customer_ids=True).lower()
