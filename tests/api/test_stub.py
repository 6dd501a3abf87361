"""What editors and type checkers see."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import basket
from basket.keywords import method_of
from basket.settings import Settings, option

ROOT = Path(__file__).parents[2]
STUB = ROOT / "basket" / "__init__.pyi"
stub = runpy.run_path(str(ROOT / "docs" / "make_stub.py"))["stub"]

PROGRAM = """
from pathlib import Path
from typing import assert_type
import basket
from pandas import DataFrame

with basket.connect("shop.duckdb") as db:
    db.load(["a.csv"], "sales", text="sku", date=["day"], layout=None)
    run = db.mine("sales", examine="all", max_rhs=None, basket="receipt", lhs=["a", 7], show_sql=Path("a.sql"))
assert_type(run, basket.MiningRun)
assert_type(run.run_id, int)
assert_type(db.recommend(["a"]), DataFrame)
assert_type(run.recommend("a", out=None), DataFrame)
assert_type(db.recommend(customers=True, out=Path("a.csv")), int)
assert_type(run.recommend(customers=True, into="offers"), int)
assert_type(db.segment("sales", weight={"spend": 2}).assign(), basket.SegmentRun)
assert_type(db.demo()[0].evaluate(), basket.Evaluation)
db.mine("sales", examine="everything")  # refused
db.mine("sales", min_suport=0.1)  # refused
db.mine("sales", 0.1)  # refused
db.mine("sales", min_count="many")  # refused
db.load()  # refused
db.evaluate(refresh=True)  # refused
db.recommend("a", top=3)  # refused
run.rules(run=1)  # refused
basket.run_job()  # refused
"""


def test_the_stub_is_current():
    assert stub() == STUB.read_text(encoding="utf-8"), "Run python docs/make_cli.py"


class Shelves(Settings):
    side: str = option("left", None, "Where; see --min-count.", choices=("left", "right"))


def test_a_new_method_needs_no_other_edit(monkeypatch):
    def stock(self, settings: Shelves) -> "Path":
        """Fill the shelves."""

    monkeypatch.setattr(basket.Session, "stock", method_of(Shelves)(stock), raising=False)
    written = stub()
    for part in ("def stock(", "side: Literal['left', 'right'] | None = 'left'", "side: Where; see min_count."):
        assert part in written
    assert "from pathlib import Path\n" in written


def test_mypy_refuses_just_the_wrong_calls(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "pandas.pyi").write_text("class DataFrame: ...\n")  # pandas itself has no types
    (tmp_path / "mypy.ini").write_text(f"[mypy]\nmypy_path = {ROOT}\nfollow_imports = silent\n")
    command = [sys.executable, "-m", "mypy", "--no-site-packages", "program.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    refused = {number for number, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# refused")}
    assert {int(number) for number in re.findall(r"program.py:(\d+): error", said)} == refused, said


def test_importing_loads_no_engine():
    code = "import sys, basket; assert not {'duckdb', 'jinja2', 'pandas', 'numpy'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)
