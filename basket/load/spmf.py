"""Reads the transaction files of SPMF: item numbers, which lines such as @ITEM=1=tea may give names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from basket.errors import InputError
from basket.load.grid import Grid, Row
from basket.load.paths import read_lines
from basket.load.settings import LoadSettings

_ITEM_NAME = re.compile(r"@ITEM=(\d+)=(.+)")


def open_spmf(path: Path, settings: LoadSettings) -> Grid:
    # The names may stand before the baskets or after them.
    matches = (_ITEM_NAME.match(line.strip()) for line in read_lines(path, settings.encoding))
    names = {match[1]: match[2] for match in matches if match}

    def rows() -> Iterator[Row]:
        for number, line in enumerate(read_lines(path, settings.encoding), 1):
            if line.lstrip()[:1] not in "#%@":
                items = line.partition(":")[0].split()  # utilities follow a colon
                if not all(map(str.isdigit, items)):
                    raise InputError(
                        f'"{path}", line {number} is not a list of item numbers. Of SPMF\'s formats, basket load '
                        "reads transactions, not sequences: write one basket a line."
                    )
                yield number, [[names.get(item, item) for item in items]]

    return Grid(path, f'"{path}"', "line", rows, names=["items"], layout="baskets")
