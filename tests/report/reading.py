"""Writes reports, and reads them back."""

import base64
import gzip
import json
import re

import duckdb

from basket.report.command import report
from basket.report.settings import ReportSettings


def write_report(target, folder, **flags):
    out = folder / "report.html"
    report(target, ReportSettings(out=out, **flags))
    return out


def data_of(file):
    packed = re.search(r'<script id="data"[^>]*>([^<]*)', file.read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def markup_of(file):
    return file.read_text("utf-8").partition('<script id="data"')[0]


def all_text_of(file):
    return markup_of(file) + json.dumps(data_of(file))


def sales(baskets):
    """A database in memory. Each basket has a customer of its own."""
    rows = [(at, item, f"person-{at}-id") for at, items in enumerate(baskets) for item in items]
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE sales AS SELECT unnest($1) AS basket_id, unnest($2) AS item, unnest($3) AS customer_id",
        [list(column) for column in zip(*rows, strict=True)],
    )
    return connection


def column(page, table, title):
    return page.locator(f'#{table} td[data-title="{title}"]').all_text_contents()


def traces(page, chart):
    return page.evaluate("(id) => document.getElementById(id).data", f"chart-{chart}")


def choose(page, name):
    page.fill("#item", name)
    page.press("#item", "Enter")
    page.wait_for_selector("body[aria-busy=false]")
