"""The cache of compiled templates can only save time."""

import os
import subprocess
import sys

RENDER = """
from basket.db.duckdb.dialect import DUCKDB
from basket.db.quoting import Sql
from basket.db.templates import all_rows, written
print(written(all_rows(Sql("sales")), DUCKDB))
"""


def test_a_damaged_cache_is_made_anew(tmp_path):
    def rendered():
        environment = os.environ | {"TMPDIR": str(tmp_path)}
        done = subprocess.run([sys.executable, "-c", RENDER], env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr

    assert rendered() == "SELECT * FROM sales\n"
    (file,) = tmp_path.rglob("*.cache")
    whole = file.read_bytes()
    for damaged in (whole[:20], whole[:-50], whole.replace(b"SELECT * FROM", b"SELECT 1 FROM"), b""):
        assert damaged != whole
        file.write_bytes(damaged)
        assert rendered() == "SELECT * FROM sales\n"
    file.unlink()
    file.mkdir()
    assert rendered() == "SELECT * FROM sales\n"
