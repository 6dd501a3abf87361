import json
import subprocess
import sys

import duckdb
import pytest

import basket
from basket.cli import main
from benchmarks.judging_data import as_lines, independent, planted


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("judged") / "shop.duckdb")
    noise = independent(1, 3_000, 12)
    baskets = planted(noise[:1_500], ["i4"], "i9", 0.9, 1) + noise[1_500:]
    baskets = [basket - {"i2"} if "i1" in basket else basket for basket in baskets]
    regions = ["north" if number < 1_500 else "south" for number in range(len(baskets))]
    with duckdb.connect(path) as connection:
        connection.from_arrow(as_lines(baskets, region=regions, price=[2.5] * len(baskets))).create("sales")
        connection.from_arrow(as_lines(noise)).create("noise")
    assert main(["mine", path, "--table", "sales", "--min-count", "20", "--substitutes", "--by", "region"]) == 0
    assert main(["mine", path, "--table", "noise", "--min-count", "20"]) == 0
    return path


@pytest.fixture
def cli(path, capsys):
    def run(command, *flags, name="sales", status=0):
        capsys.readouterr()
        assert main([command, path, "--name", name, *flags]) == status
        return capsys.readouterr()

    return run


def test_rules_shows_the_short_list_and_all_the_rest(cli, path):
    short, every = (json.loads(cli("rules", "--format", "json", *flags).out) for flags in ([], ["--all"]))
    assert (short[0]["lhs"], short[0]["rhs"], short[0]["rank"]) == (["i4"], ["i9"], 1)
    db = basket.connect(path)
    assert len(short) < 5 < len(every) == len(db.sql("FROM mined.rules WHERE name = 'sales'"))
    assert [row["lift"] for row in every] == sorted((row["lift"] for row in every), reverse=True)
    assert list(db.rules(name="sales")["rule_id"]) == [row["rule_id"] for row in short]
    assert list(db.rules(name="sales", all=True)["rule_id"]) == [row["rule_id"] for row in every]
    assert "only a trial shows" in cli("rules").out


def test_an_empty_short_list_is_explained(cli):
    shown = cli("rules", name="noise")
    assert "The short list is empty" in shown.err
    assert "may be chance" in shown.err
    assert shown.out.count("unproven") == 20
    assert "No rule of the short list has" in cli("rules", "--item", "i7").err


@pytest.mark.parametrize("asked", [{"name": "noise"}, {"name": "sales", "item": "i7"}])
def test_a_program_gets_no_rejected_rule(cli, path, asked):
    db, flags = basket.connect(path), [f"--{name}={value}" for name, value in asked.items()]
    assert len(db.rules(**asked, all=True)) > 0
    none = db.rules(**asked)
    assert none.empty
    assert list(none.columns) == list(db.rules(name="sales").columns)
    assert json.loads(cli("rules", *flags, "--format", "json").out) == []
    as_csv = cli("rules", *flags, "--format", "csv", "--limit", "5")
    assert as_csv.out.splitlines() == [",".join(none.columns)]
    assert "--all shows every rule" in as_csv.err
    assert "do not rely on them" in cli("rules", *flags).out


def test_any_measure_sorts_and_shows(cli):
    rows = json.loads(cli("rules", "--all", "--sort", "p_value", "--measure", "all", "--format", "json").out)
    assert [row["p_value"] for row in rows] == sorted(row["p_value"] for row in rows)
    assert {"zhang", "improvement", "lift_low"} <= rows[0].keys()
    short = json.loads(cli("rules", "--sort", "Jaccard", "--format", "json").out)
    assert {row["verdict"] for row in short} == {"top"}
    assert "kulczynski" in cli("rules", "--measure", "all").out
    assert 'Did you mean "jaccard"' in cli("rules", "--sort", "jacard", status=2).err


def test_substitutes_groups_and_kinds_print(cli):
    assert cli("substitutes").out.splitlines()[2].split()[:3] == ["i1", "i2", "0"]
    assert cli("groups", "--group", "north").out.splitlines()[2].split()[0] == "north"
    assert cli("groups", "--show", "rules", "--all", "--group", "south", "--limit", "3").out.count("south") == 3
    assert "--by" in cli("groups", name="noise", status=2).err
    assert all(row["generator"] for row in json.loads(cli("itemsets", "--only", "generators", "--format", "json").out))


def test_a_small_run_imports_no_heavy_library(tmp_path):
    path = str(tmp_path / "small.duckdb")
    with duckdb.connect(path) as connection:
        connection.execute(
            "CREATE TABLE t AS SELECT range // 2 AS order_id, range % 3 AS sku, 1 AS price FROM range(20)"
        )
    script = (
        f"import sys; from basket.cli import main; assert main(['mine', {path!r}, '--table', 't']) == 0;"
        "assert not {'numpy', 'scipy', 'pandas', 'pyarrow'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_page_of_rules_without_a_controlled_lift_says_where_to_find_it(tmp_path, capsys):
    path, noise = str(tmp_path / "shop.duckdb"), independent(1, 2_000, 12)
    baskets = [*planted(noise, ["i4"], "i9", 0.9, 1), {"rare", "rarer"}]
    with duckdb.connect(path) as connection:
        connection.from_arrow(as_lines(baskets, store=[n % 2 for n in range(len(baskets))])).create("sales")
    assert main(["mine", path, "--table", "sales", "--min-count", "1", "--max-length", "2"]) == 0
    for flags, wanted in (([], "--sort extra_baskets leads"), (["--sort", "extra_baskets"], "Controlled lift ")):
        capsys.readouterr()
        assert main(["rules", path, "--all", "--limit", "1", *flags]) == 0
        assert wanted in capsys.readouterr().out
