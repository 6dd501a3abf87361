"""Before version 2, DuckDB now and then fails on a window without partition or order, and must then be restarted.

It happens about once in a thousand statements, when a thread gets no rows, so running the SQL would not show it.
"""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
# row_number() OVER () is streamed by another operator.
UNSORTED_WINDOW = re.compile(r"(?<!row_number\(\) )\b(OVER|WINDOW \w+ AS) \((?!\s*(PARTITION|ORDER) BY)")


def test_no_statement_has_a_window_without_partition_or_order():
    files = [*ROOT.glob("sql/**/*.sql"), *ROOT.glob("basket/**/*.py"), *ROOT.glob("migrations/**/*.py")]
    assert any("OVER (" in file.read_text() for file in files)
    assert [str(file.relative_to(ROOT)) for file in files if UNSORTED_WINDOW.search(file.read_text())] == []
