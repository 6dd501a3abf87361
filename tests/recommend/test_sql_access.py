"""The macros and rule_items in a plain DuckDB client, and the baskets behind a rule."""

import shutil

import duckdb
import pytest

import basket
from basket.cli import main
from basket.errors import InputError


def mine_into(file, pairs, **flags):
    with duckdb.connect(file) as connection:
        connection.execute("CREATE TABLE sales AS SELECT range AS basket_id, unnest(?) AS item FROM range(3)", [pairs])
    basket.connect(file, **flags).mine("sales", min_count=2)


def ask_all(connection, schema, more=""):
    connection.execute("CREATE OR REPLACE TEMP VIEW carts AS SELECT 1 AS cart, 'a' AS item")
    return [
        connection.sql(query).fetchall()
        for query in (
            f"SELECT item FROM {schema}.recommend(['a']{more})",
            f"SELECT item FROM {schema}.recommend_carts('carts'{more})",
            f"SELECT rhs[1] FROM {schema}.rules_with('a'{more}) WHERE lhs = ['a']",
        )
    ]


@pytest.mark.parametrize(
    ("made", "renamed", "schema"),
    [("shop", "my shop's-2", "mined"), ("mined", "shop", "mined"), ("shop", "mined", "mined.mined")],
)
def test_macros_work_under_any_file_name(tmp_path, made, renamed, schema):
    mine_into(tmp_path / f"{made}.duckdb", ["a", "b"])
    file = shutil.move(tmp_path / f"{made}.duckdb", tmp_path / f"{renamed}.duckdb")
    with duckdb.connect(file) as connection:
        for decoy in ("rules", "stored_rules", "stored_items", "current_runs", "known", "chosen"):
            connection.execute(f"CREATE TABLE main.{decoy} (x INTEGER)")
        assert ask_all(connection, schema) == [[("b",)]] * 3


def test_macros_work_in_another_schema(tmp_path):
    mine_into(tmp_path / "shop.duckdb", ["a", "b"], schema='my "rules".x')
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        assert ask_all(connection, '"my ""rules"".x"') == [[("b",)]] * 3


def test_macros_never_read_the_wrong_attached_database(tmp_path):
    mine_into(tmp_path / "north.duckdb", ["a", "b"])
    mine_into(tmp_path / "south.duckdb", ["a", "c"])
    with duckdb.connect(tmp_path / "north.duckdb") as connection:
        connection.execute(f"ATTACH '{tmp_path / 'south.duckdb'}' AS other (READ_ONLY)")
        assert ask_all(connection, "other.mined", ", database := 'other'") == [[("c",)]] * 3
        with pytest.raises(duckdb.Error, match="Several attached databases"):
            ask_all(connection, "other.mined")


def test_macros_need_a_name_only_among_several_and_follow_the_newest_run(shop):
    shop.mine([["a", "old"]] * 3, "north", min_count=2)
    shop.mine([["a", "b"]] * 3, "north", min_count=2)
    shop.evaluate("north", name="trial")
    assert ask_all(shop.connection, "mined") == [[("b",)]] * 3
    shop.mine([["a", "c"]] * 3, "south", min_count=2)
    assert ask_all(shop.connection, "mined", ", name := 'south'") == [[("c",)]] * 3
    for call in ("recommend(['a'])", "recommend([])", "recommend_carts('carts')", "rules_with('a')"):
        with pytest.raises(duckdb.Error, match=r"several names. Pass name := 'north' or name := 'south'"):
            shop.sql(f"FROM mined.{call}")
    with pytest.raises(duckdb.Error, match="No results have that name"):
        shop.sql("FROM mined.recommend(['a'], name := 'east')")


def test_macros_take_labels_and_name_the_nearest_items(demo_file):
    with duckdb.connect(demo_file, read_only=True) as connection:
        assert connection.sql("SELECT label FROM mined.recommend(['gin'], 1)").fetchall() == [("Tonic water",)]
        having = "SELECT rule_id FROM mined.rules WHERE 'Gin' IN lhs_labels OR 'Gin' IN rhs_labels"
        found = connection.sql("SELECT rule_id FROM mined.rules_with('Gin')").fetchall()
        assert found and sorted(found) == sorted(connection.sql(having).fetchall())
        for call in ("recommend(['Spagetti'])", "rules_with('Spagetti')"):
            with pytest.raises(duckdb.Error, match=r'no item "Spagetti". The nearest are "Spaghetti"'):
                connection.sql(f"FROM mined.{call}").fetchall()
        skipping = "SELECT label FROM mined.recommend(['Spagetti', 'Gin', NULL], 1, skip_unknown := TRUE)"
        assert connection.sql(skipping).fetchall() == [("Tonic water",)]


def test_macros_take_the_callers_columns(shop):
    shop.mine([["a", "b"], ["c", "d"]] * 3, min_count=2)
    carts = "(VALUES ('a'), ('c')) AS cart (item)"
    rows = shop.sql(
        f"SELECT cart.item AS has, next.item FROM {carts}, mined.recommend([cart.item], 1) AS next ORDER BY 1"
    )
    assert rows == [{"has": "a", "item": "b"}, {"has": "c", "item": "d"}]
    counted = shop.sql(f"SELECT count(*) AS rules FROM {carts}, mined.rules_with(item) GROUP BY item")
    assert counted == [{"rules": 2}] * 2


def test_rule_items_has_a_row_for_each_rule_side_and_item(shop, random_baskets):
    shop.mine(random_baskets(0), min_count=20)
    shop.mine(random_baskets(1), min_count=8, max_rhs=2)
    rules = shop.sql("FROM mined.rules")
    expected = [(r["rule_id"], side, item) for r in rules for side in ("lhs", "rhs") for item in r[side]]
    found = [(row["rule_id"], row["side"], row["item"]) for row in shop.sql("FROM mined.rule_items")]
    assert expected and sorted(found) == sorted(expected)


def test_the_baskets_behind_a_rule(shop, random_baskets, caplog):
    baskets = random_baskets(2)
    shop.mine(baskets, min_count=8, max_rhs=2, where="basket_id >= 10")
    for rule in shop.sql("FROM mined.rules ORDER BY len(lhs) + len(rhs) DESC, rule_id LIMIT 5"):
        expected = [
            {"basket_id": number, "has_rhs": set(rule["rhs"]) <= items}
            for number, items in enumerate(baskets)
            if number >= 10 and set(rule["lhs"]) <= items
        ]
        assert shop.baskets(rule["rule_id"][:10]) == shop.baskets(lhs=rule["lhs"], rhs=rule["rhs"]) == expected
    assert "differ" not in caplog.text
    shop.sql("DELETE FROM sales WHERE basket_id < 100")
    shop.baskets(rule["rule_id"])
    assert "These lines differ" in caplog.text
    with pytest.raises(InputError, match="no rule whose id starts"):
        shop.baskets("zz")


def test_the_baskets_command_agrees_with_the_rule(demo_file, capsys):
    query = "FROM mined.rules WHERE lhs_labels = ['Gin'] AND rhs_labels = ['Tonic water']"
    rule = basket.connect(demo_file).sql(query).iloc[0]
    assert main(["baskets", str(demo_file), "--lhs", "Gin", "--rhs", "Tonic water"]) == 0
    assert f"{rule['lhs_count']} baskets have the left side, {rule['count']} of them" in capsys.readouterr().out
