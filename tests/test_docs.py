"""The manual's examples run, its links lead somewhere, and nothing public is missing from it."""

import re
import runpy
import shlex
from pathlib import Path

import duckdb
import pytest

import basket
from basket.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", ["README.md", *(f"docs/{n}.md" for n in ("tutorial", "mining", "api", "migrating", "report"))]
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page == "README.md":
        lines = (
            f"{order},{item},1,2.5,C{order % 40},2024-03-{order % 28 + 1:02}" for order in range(200) for item in "AB"
        )
        Path("orders.csv").write_text("\n".join(["order_id,sku,qty,price,customer_id,date", *lines]))
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text_of(page), re.DOTALL)
    names = {}
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        else:
            for line in code.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                assert program == "basket" and main(arguments) == 0, line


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
    assert [name for name in vars(basket.Session) if name[0] != "_" and f"`{name}(" not in text_of("docs/api.md")] == []
    connection = duckdb.connect()
    basket.connect(connection).mine(query="SELECT 1 AS order_id, 2 AS sku")
    views = connection.execute("SELECT view_name FROM duckdb_views() WHERE schema_name = 'mined'").fetchall()
    documented = set(re.findall(r"`(?:mined\.)?(\w+)`", text_of("docs/results.md")))
    assert {name.removesuffix("_history") for (name,) in views} - documented == set()
