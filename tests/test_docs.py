"""The manual's examples run, its links lead somewhere, and nothing public is missing from it."""

import contextlib
import io
import random
import re
import runpy
import shlex
import shutil
from datetime import date, timedelta
from pathlib import Path

import duckdb
import pytest

import basket
from basket.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
# The pages whose examples run here. tests/runs/test_recipes.py runs the recipes.
FROM_NOTHING = ("tutorial", "mining", "tables", "api", "migrating", "report")
WITH_A_SHOP = ("measures", "results", "refresh", "exporting", "jobs", "segments", "clustering")
CATEGORIES = dict(zip("ABCDEF", ["Pasta", "Sauces"] * 3, strict=True))


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def reader_files(tmp_path_factory):
    """What the pages take their reader to have: a shop that is mined and segmented, and its exports."""
    folder = tmp_path_factory.mktemp("manual")
    (folder / "exports").mkdir()
    with duckdb.connect(folder / "shop.duckdb") as connection:
        basket.connect(connection).load(write_orders(folder / "exports" / "orders.csv"), "sales")
        connection.execute("""
            CREATE TABLE customers AS
            SELECT 'C' || n AS customer_id, 20 + n * 7 % 30 AS age, 900 * (n % 2) + n AS income,
                ['North', 'South'][1 + n % 2] AS region, ['S', 'M', 'L'][1 + n % 3] AS size
            FROM range(40) AS numbers(n);
            CREATE TABLE households AS FROM customers
        """)
        basket.connect(connection).mine("sales")
        basket.connect(connection).segment("sales")
    return folder


def write_orders(path):
    rng = random.Random(0)
    lines = ["order_id,sku,category,quantity,price,customer_id,date"]
    for order in range(400):
        sale = f"{rng.randint(1, 3)},2.5,C{rng.randrange(40)},{date(2025, 1, 1) + timedelta(order * 0.9)}"
        lines += [f"{order},{item},{CATEGORIES[item]},{sale}" for item in rng.choice(["AB", "CD", "EF"])]
    path.write_text("\n".join(lines))
    return path


def assert_shown(shown, printed):
    """Each line that a page shows is printed, in that order. Spacing may differ, and … stands for any text."""
    lines = (" ".join(line.split()) for line in printed.splitlines())
    for wanted in filter(None, (" ".join(line.split()) for line in shown.splitlines() if line != "…")):
        pattern = ".*".join(map(re.escape, wanted.split("…")))
        assert any(re.fullmatch(pattern, line) for line in lines), f"{wanted}\nis not in\n{printed}"


def run_examples(page):
    """A text block is the output of the sh block before it. Blocks without a language are not run."""
    blocks = re.findall(r"```(sh|python|sql|toml|text)\n(.*?)```", text_of(page), re.DOTALL)
    assert blocks
    names, printed = {}, ""
    for language, code in blocks:
        if language == "sh":
            with contextlib.redirect_stdout(output := io.StringIO()), contextlib.redirect_stderr(output):
                for line in code.replace("\\\n", " ").splitlines():
                    program, *arguments = shlex.split(line, comments=True)
                    assert program == "basket" and main(arguments) == 0, f"{line}\n{output.getvalue()}"
            printed = output.getvalue()
        elif language == "text":
            assert_shown(code, printed)
        elif language == "sql":
            with duckdb.connect("shop.duckdb", read_only=True) as connection:
                assert connection.execute(code).fetchall(), code
        elif language == "toml":
            Path("nightly.toml").write_text(code)
        else:
            exec(code, names)


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in FROM_NOTHING + WITH_A_SHOP)])
def test_examples_run(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if page == "README.md":
        write_orders(Path("orders.csv"))
    elif Path(page).stem in WITH_A_SHOP:
        shutil.copytree(request.getfixturevalue("reader_files"), tmp_path, dirs_exist_ok=True)
    run_examples(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    assert {page.name for page in (ROOT / "docs").glob("*.md")} <= set(
        re.findall(r"docs/([\w.]+)", text_of("README.md"))
    )


def test_the_command_reference_is_current():
    assert runpy.run_path(str(ROOT / "docs" / "make_cli.py"))["reference"]() == text_of("docs/cli.md")


def test_every_method_and_view_is_documented():
    owners = (basket.Session, basket.MiningRun, basket.SegmentRun, basket.ReviewRun, basket.Evaluation)
    methods = {name for owner in owners for name in dir(owner) if name[0] != "_" and callable(getattr(owner, name))}
    assert {name for name in methods if f"`{name}(" not in text_of("docs/api.md")} == set()
    connection = duckdb.connect()
    basket.connect(connection).mine(query="SELECT 1 AS order_id, 2 AS sku")
    views = connection.execute("SELECT view_name FROM duckdb_views() WHERE schema_name = 'mined'").fetchall()
    documented = set(re.findall(r"`(?:mined\.)?(\w+)`", text_of("docs/results.md")))
    assert {name.removesuffix("_history") for (name,) in views if "stored_" not in name} - documented == set()
