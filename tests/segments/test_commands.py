import json
import subprocess
import sys

import duckdb
import pandas as pd
import pytest

import basket
from basket.cli import main
from basket.db.connect import open_database
from basket.demo.shop import KINDS, create_demo_shop


def printed_json(capsys, *arguments):
    capsys.readouterr()
    assert main(["segments", *arguments, "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_demo_shops_kinds_are_found_with_results_elsewhere(tmp_path, capsys):
    source, results = tmp_path / "shop.duckdb", str(tmp_path / "results.duckdb")
    with open_database(source, "create") as database:
        create_demo_shop(database)
    untouched = source.read_bytes()
    assert main(["segment", str(source), "--table", "demo_sales", "--results", results]) == 0
    assert "buys Baby" in capsys.readouterr().out
    profiles = printed_json(capsys, results)
    assert sorted(p["size"] for p in profiles) == pytest.approx(sorted(kind.customers for kind in KINDS), rel=0.1)

    assert main(["assign", str(source), "--results", results, "--as-of", "2026-09-01"]) == 0
    assert "0 new" in capsys.readouterr().out
    lapsed = [
        max(p["size"] for p in run if "lapsed" in p["label"]) for run in (profiles, printed_json(capsys, results))
    ]
    assert lapsed[1] > 1.5 * lapsed[0]
    assert len(printed_json(capsys, results, "--show", "members")) == sum(p["size"] for p in profiles)
    assert source.read_bytes() == untouched


def test_online_retail_with_no_flags(tmp_path, shared_data, capsys):
    path = str(tmp_path / "shop.duckdb")
    with duckdb.connect(path) as connection:
        connection.read_csv(shared_data / "online_retail.csv.gz", dtype={"InvoiceNo": "TEXT"}).create("sales")
    assert main(["segment", path, "--table", "sales"]) == 0
    assert "135,080 with no customer" in capsys.readouterr().err
    profiles = printed_json(capsys, path)
    assert min(profile["share"] for profile in profiles) > 0.1
    assert profiles[0]["label"].startswith("recent, frequent, high spend")
    assert {"new", "lapsed"} <= {profile["label"].split(",")[0] for profile in profiles}
    with duckdb.connect(path) as connection:
        # This customer ordered 168,470 pounds' worth and cancelled it 12 minutes later.
        spend = connection.sql("SELECT value FROM mined.segment_features WHERE id = '16446' AND feature = 'spend'")
        assert spend.fetchall() == [(2.9,)]


def test_a_ready_table_from_the_command_line(tmp_path, people, capsys):
    path = str(tmp_path / "shop.duckdb")
    with duckdb.connect(path) as connection:
        connection.from_df(people()).create("people")
    command = ["segment", path, "--table", "people", "--features", "age,region,size", "--ordinal", "size=S,M,L"]
    assert main([*command, "--method", "kmedoids", "--metric", "gower", "--weight", "age=2"]) == 0
    assert "region = o'west" in capsys.readouterr().out
    assert main([*command, "--method", "gaussian", "--metric", "gower"]) == 2
    assert "cannot use the gower distance" in capsys.readouterr().err
    assert {score["k"] for score in printed_json(capsys, path, "--show", "scores")} == set(range(2, 11))


def test_reading_segments_loads_no_scipy(tmp_path):
    file = str(tmp_path / "people.duckdb")
    basket.connect(file).segment(pd.DataFrame({"id": range(40), "age": [20, 60] * 20}), id="id", k=2)
    script = "import sys; from basket.cli import main; sys.exit(main(sys.argv[1:]) or 'scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script, "segments", file], check=True, capture_output=True)
