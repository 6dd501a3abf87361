"""No setting of a DuckDB session changes an answer: not of a run, nor of a view or macro for any reader."""

import re

import duckdb
import pandas as pd
import pytest

import basket
from tests.db.small_shop import add_tables, keeps_order, lines, publish_runs, questions
from tests.engines.places import assert_same

pytestmark = pytest.mark.xdist_group("hostile")  # one process makes the runs for all

HOSTILE = """
SET default_order = 'desc'; SET SESSION default_null_order = 'nulls_first'; SET integer_division = true;
SET default_collation = 'nocase.noaccent'; SET ieee_floating_point_ops = false; SET preserve_identifier_case = false;
SET disable_timestamptz_casts = true; SET TimeZone = 'Pacific/Chatham'; SET Calendar = 'japanese';
SET arrow_output_version = '1.5'; SET arrow_output_list_view = true; SET produce_arrow_string_view = true;
SET arrow_lossless_conversion = true; SET errors_as_json = true; SET preserve_insertion_order = false
"""
SETTINGS = "SELECT name, value FROM duckdb_settings() ORDER BY name ASC"


def session(settings="SELECT 1"):
    connection = duckdb.connect()
    add_tables(connection)
    connection.execute(settings).fetchall()
    return connection


@pytest.fixture(scope="module")
def plain():
    connection = session()
    publish_runs(basket.connect(connection))
    return connection


@pytest.fixture(scope="module")
def hostile():
    connection = session(HOSTILE)
    before = connection.execute(SETTINGS).fetchall()
    publish_runs(basket.connect(connection))
    assert connection.execute(SETTINGS).fetchall() == before
    return connection


def answer(connection, question):
    rows = connection.execute(question)
    return pd.DataFrame(rows.fetchall(), columns=[column[0].lower() for column in rows.description])


def test_every_view_and_macro_gives_the_same_rows(plain, hostile):
    asked = questions(plain)
    for question in asked:
        assert_same(answer(hostile, question), answer(plain, question), question, ordered=keeps_order(question))
    for view in ("top_rules", "rule_changes", "segment_moves", "group_differences", "evaluated_rules"):
        assert len(answer(plain, f"FROM mined.{view}")), view


def test_every_sort_key_of_a_view_or_macro_has_a_direction(plain):
    definitions = """
        SELECT view_name, regexp_replace(sql, '^.*? AS ', '') FROM duckdb_views() WHERE schema_name = 'mined'
        UNION ALL
        SELECT function_name, macro_definition FROM duckdb_functions()
        WHERE schema_name = 'mined' AND function_type = 'table_macro'
    """
    trees = dict(plain.sql(f"SELECT name, json_serialize_sql(sql) FROM ({definitions}) AS d(name, sql)").fetchall())
    assert "DESCENDING" in trees["recommend"] and "ASCENDING" in trees["top_rules_history"]
    assert [name for name, tree in trees.items() if re.search('"type":"ORDER_DEFAULT"|"error":true', tree)] == []


def test_readers_may_compare_any_column_under_a_collation_of_their_own(plain):
    for question in questions(plain):
        try:
            plain.sql(f"SELECT CAST(COLUMNS(*) AS TEXT) = 'a' COLLATE nocase FROM ({question})")
        except duckdb.BinderException:
            pytest.fail(f"A column comes with a collation: {question}")


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("rules", {"name": "sales"}),
        ("rules", {"name": "sales", "all": True, "item": "A", "measure": "all"}),
        ("itemsets", {"name": "sales"}),
        ("groups", {"name": "sales"}),
        ("diff", {"name": "sales", "run": 3}),
        ("recommend", {"name": "sales", "items": ["a"]}),
        ("recommend", {"name": "sales", "customers": True}),
        ("segments", {"show": "traits"}),
    ],
    ids=str,
)
def test_commands_that_read(plain, hostile, command, flags):
    found, expected = (getattr(basket.connect(one), command)(**flags) for one in (hostile, plain))
    assert len(expected)
    assert_same(found, expected, ordered=True)


def test_a_load_and_an_export(plain, hostile, tmp_path):
    lines().to_csv(tmp_path / "lines.csv", index=False)
    for name, connection in {"plain": plain, "hostile": hostile}.items():
        basket.connect(connection).load(tmp_path / "lines.csv", "loaded")
        basket.connect(connection).export(tmp_path / f"{name}.csv", name="sales")
    assert_same(answer(hostile, "FROM loaded"), answer(plain, "FROM loaded"))
    assert (tmp_path / "hostile.csv").read_text() == (tmp_path / "plain.csv").read_text()


def test_a_locked_configuration_is_mined_as_it_is(plain):
    db = basket.connect(session("SET preserve_insertion_order = false; SET lock_configuration = true"))
    db.mine("sales", min_count=15, min_confidence=0.3, max_length=3)
    expected = basket.connect(plain).rules(all=True, name="sales").assign(run_id=1)
    assert_same(db.rules(all=True), expected, ordered=True)
    with pytest.raises(basket.InputError, match=r"lock_configuration.*threads"):
        db.mine("sales", threads=7)


def test_a_locked_setting_that_would_change_the_answer_is_refused():
    connection = session("SET default_order = 'desc'; SET lock_configuration = true")
    with pytest.raises(basket.InputError, match=r"lock_configuration.*SET SESSION default_order = 'ASC'"):
        basket.connect(connection).mine("sales")
    assert connection.sql("FROM duckdb_schemas() WHERE schema_name = 'mined'").fetchall() == []
