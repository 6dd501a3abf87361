"""`basket recommend`: items for one cart, for a table of carts, or for every customer. Nothing is published."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from basket.db.connect import Target, open_source_database, same_database
from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.db.work_tables import WorkTable
from basket.errors import InputError
from basket.lines.lines import Lines, open_lines
from basket.lines.purchases import purchase_roles
from basket.lines.reopen import reopen
from basket.lines.roles import find_column
from basket.lines.settings import BasketSettings, LineSettings
from basket.lines.source import open_source, quoted_names
from basket.recommend.ranking import Recommender
from basket.recommend.settings import RecommendSettings
from basket.runs.export.files import check_path
from basket.runs.export.tables import write_file, write_table
from basket.runs.reading import find_item
from basket.runs.runs import Run, find_run, open_results
from basket.runs.schema import Results
from basket.runs.settings import file_format

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger("basket")

UNKNOWN_SHOWN = 3
_MERGING = ("item_map", "fold_case")
MOST_RECOMMENDED = 2**31


def recommend(target: Target, settings: RecommendSettings) -> pa.Table | int:
    """The recommendations; with `out` or `into`, how many were written."""
    results_target = target if settings.results is None else settings.results
    out = None if settings.out is None else check_path(settings.out, target, results_target)
    writes_here = settings.into is not None and same_database(target, results_target)
    with open_results(results_target, settings.schema, "write" if writes_here else "read") as results:
        results.database.limit(settings.memory_limit, settings.threads)
        run = find_run(results, "mine", settings.name, settings.run)
        recommender = Recommender(
            results.database,
            render("recommend/stored_items", results=results, run=run),
            render("recommend/stored_rules", results=results, run=run),
            min(settings.limit or MOST_RECOMMENDED, MOST_RECOMMENDED),
            tuple(find_item(results, run, item) for item in settings.without),
        )
        if not settings.in_bulk:
            return recommender.for_cart(_cart(results, run, settings))
        with _beside_the_carts(recommender, target, results_target, settings) as recommender:
            rows = _in_bulk(recommender, run, _reading(results, run, settings), settings)
            database = recommender.database
            if settings.into is not None:
                if database.origin is not database:
                    raise InputError("--into needs a database that is mined in place. Write a file with --out.")
                return write_table(database, settings.into, database, rows, run, replace=settings.replace)
            if out is not None:
                return write_file(database, rows, out, file_format(str(settings.out), None))
            return database.arrow(rows)


def _cart(results: Results, run: Run, settings: RecommendSettings) -> list[str]:
    cart = []
    for item in settings.items:
        try:
            cart.append(find_item(results, run, item))
        except InputError as error:
            if not settings.skip_unknown:
                raise InputError(f"{error} To go on without such items, pass --skip-unknown.") from None
            log.warning("Skipped: %s", error)
    return cart


@contextmanager
def _beside_the_carts(
    recommender: Recommender, target: Target, results_target: Target, settings: RecommendSettings
) -> Iterator[Recommender]:
    """Carts stay where they are; the rules come to them."""
    if same_database(target, results_target) and not (settings.stream or recommender.database.no_work):
        yield recommender
        return
    how: dict[str, Any] = {name: getattr(settings, name) for name in ("stream", "memory_limit", "threads")}
    with open_source_database(target, "read" if settings.into is None else "write", **how) as database:
        items, rules = (
            all_rows(database.materialize(rows, source=recommender.database))
            for rows in (recommender.items, recommender.rules)
        )
        yield replace(recommender, database=database, items=items, rules=rules)


def _in_bulk(recommender: Recommender, run: Run, reading: LineSettings, settings: RecommendSettings) -> Query:
    database = recommender.database
    with database.transaction():
        lines = _cart_lines(database, run, reading, settings)
        cart_codes = database.materialize(render("recommend/cart_codes", lines=lines))
    # Only now: inside a transaction, DuckDB's row ids are provisional.
    carts = database.materialize(render("recommend/listed:carts", lines=lines, cart_codes=cart_codes), numbered=True)
    values = {"items": recommender.items, "fold_case": reading.fold_case, "cart_codes": cart_codes}
    cart_lines = database.materialize(render("recommend/cart_lines", lines=lines, carts=carts, **values))
    _report_unknown_codes(database, run, lines, cart_lines, settings)
    recommendations = recommender.for_carts(cart_lines)
    taken = {column.name for column in database.columns(recommendations)} - {"cart"}
    names = [f"cart_{c.name}" if c.name.lower() in taken else c.name for c in lines.roles.basket]
    return render("recommend/by_cart_key", lines=lines, names=names, carts=carts, recommendations=recommendations)


def _reading(results: Results, run: Run, settings: RecommendSettings) -> LineSettings:
    """Other lines than those that were mined have columns of their own, but their codes are merged alike."""
    names = ("table", "query", "where", "basket", "item", "quantity", "customer")
    given = {name: getattr(settings, name) for name in names}
    flags = reopen(results, run, **given)
    if settings.table is None and settings.query is None:
        as_mined = (*names, "price", "amount", "products", "orders", "level", *_MERGING)
        return BasketSettings.from_flags({name: flags.get(name) for name in as_mined})
    at_level = ("products", "level") if flags.get("level") else ()
    return BasketSettings.from_flags(given | {name: flags[name] for name in (*_MERGING, *at_level)})


def _cart_lines(database: Database, run: Run, reading: LineSettings, settings: RecommendSettings) -> Lines:
    source = open_source(database, reading)
    if reading.item is None and run.settings["item"] in (column.name for column in source.columns):
        reading = replace(reading, item=run.settings["item"])
    if settings.customers:
        customer = find_column(source, "customer", reading.customer, required=True)
        assert customer is not None
        log.info('A cart is all that one "%s" bought.', customer.name)
        reading = replace(reading, basket=(customer.name,), customer=None)
    optional = purchase_roles(source, reading) if settings.customers else ("quantity",)
    return open_lines(database, source, reading, optional=optional)


def _report_unknown_codes(
    database: Database, run: Run, lines: Lines, cart_lines: WorkTable, settings: RecommendSettings
) -> None:
    unknown = database.rows(render("recommend/unknown_codes", cart_lines=cart_lines, most=UNKNOWN_SHOWN))
    if not unknown:
        return
    examples = quoted_names([row["code"] for row in unknown])
    if not unknown[0]["any_known"] and not settings.skip_unknown:
        raise InputError(
            f'"{run.name}" knows no item of column "{lines.roles.item.name}", such as {examples}. Pass the column of '
            "item codes with --item. To get best-sellers for these carts, pass --skip-unknown."
        )
    log.warning(
        'Item codes that "%s" does not know are skipped: %d, such as %s.', run.name, unknown[0]["codes"], examples
    )
