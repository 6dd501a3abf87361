import os
import shutil
from contextlib import contextmanager

import pytest

import basket
from basket.db.connect import open_database
from basket.demo.shop import create_demo_shop
from tests.report.reading import write_report

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """The demo shop, segmented once and mined twice. Only to be read."""
    path = str(tmp_path_factory.mktemp("report") / "shop.duckdb")
    with open_database(path, "create") as database:
        create_demo_shop(database)
    db = basket.connect(path)
    db.segment("demo_sales")
    db.mine("demo_sales", where="order_time < '2025-07-01'", min_support=0.02, min_confidence=0.3, examine="none")
    db.mine("demo_sales", min_support=0.02, min_confidence=0.3, max_length=3, by="segment")
    return path


@pytest.fixture(scope="session")
def shop_report(shop, tmp_path_factory):
    return write_report(shop, tmp_path_factory.mktemp("report"))


@pytest.fixture(scope="package")
def browser():
    missing = pytest.fail if os.environ.get("CI") else pytest.skip
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("the report's browser tests need the Python package playwright")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        missing("the report's browser tests need chromium on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def visit(browser):
    """Opens a report offline. Any error, warning, dialog or request other than the file's own fails the test."""

    @contextmanager
    def opened(file, width=1280):
        context = browser.new_context(viewport={"width": width, "height": 900}, offline=True)
        page, faults = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append("dialog"), dialog.dismiss()))
        page.on(
            "request", lambda request: request.url.partition("#")[0] != file.as_uri() and faults.append(request.url)
        )
        try:
            page.goto(file.as_uri())
            page.wait_for_selector("body[data-ready]")
            yield page
        finally:
            context.close()
            assert not faults

    return opened
