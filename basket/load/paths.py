"""Finds the files of a load, and reads their text."""

from __future__ import annotations

import codecs
import glob
import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO
from urllib.parse import unquote

from basket.errors import InputError

LONGEST_LINE = 2_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")


def find_files(patterns: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The files that the paths and globs name, each once. A glob's are in name order, day 2 before day 10."""
    found: dict[Path, Path] = {}
    for pattern in patterns:
        text = os.path.expanduser(pattern)
        if "://" in text:
            raise InputError("basket load reads local files, not URLs. Download the file first.")
        names = [text] if os.path.lexists(text) else glob.glob(text, recursive=True)
        if os.path.isdir(text):
            names = glob.glob("**/[!_]*.parquet", root_dir=text, recursive=True)
            names = [os.path.join(text, name) for name in names if not name.startswith("_")] or [text]
        # Excel keeps a lock file, ~$name.xlsx, beside an open workbook.
        paths = [Path(name) for name in sorted(names, key=_natural) if not Path(name).name.startswith("~$")]
        if not paths:
            raise InputError(f'No file matches "{text}". Check the path.')
        for path in paths:
            _require_readable(path)
            found.setdefault(path.resolve(), path)
    return list(found.values())


def _natural(name: str) -> list[str]:
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", name)]


def _require_readable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f'"{path}" is a folder. Name its files with a glob, such as "{path / "*.csv"}".')
    if not path.is_file():
        raise InputError(f'"{path}" is not a regular file. Save the data to a file, and load that.')
    if not os.access(path, os.R_OK):
        raise InputError(f'"{path}" cannot be read. Check its permissions.')


def partition_of(path: Path) -> dict[str, str | None]:
    """The columns that a Parquet file's folders name, as in store=A/."""
    folders = (folder.partition("=") for folder in path.absolute().parent.parts if extension(path) in PARQUET)
    return {
        unquote(name): None if value in ("__HIVE_DEFAULT_PARTITION__", "NULL") else unquote(value)
        for name, equals, value in folders
        if name and equals
    }


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def extension(path: Path) -> str:
    """The extension that tells the format: .csv for SALES.CSV.gz."""
    return (path.with_suffix("") if is_gzipped(path) else path).suffix.lower()


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    opener = gzip.open if is_gzipped(path) else open
    try:
        with opener(path, "rt", encoding="utf-8-sig" if is_utf8(encoding) else encoding, newline="") as text:
            yield text
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f'"{path}" is not a complete gzip file ({error}). Export or copy it again.') from None


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    number = 0
    with open_text(path, encoding) as text:
        try:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 2), ""), 1):
                if len(line) > LONGEST_LINE and len(line.rstrip("\r\n")) > LONGEST_LINE:
                    raise InputError(
                        f'"{path}", line {number} is longer than the limit of {LONGEST_LINE:,} characters. '
                        "Export the data with one record a line."
                    )
                yield line
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                number += error.object[: error.start].count(b"\n")
            raise wrong_encoding(path, number + 1, encoding) from None


def wrong_encoding(path: Path, line: int, encoding: str) -> InputError:
    return InputError(
        f'"{path}", line {line} is not {encoding.upper()} text. Pass --encoding with the one that the file was saved '
        "in, such as cp1252 (Western Europe, America), cp1250 (Central Europe), cp1251 (Cyrillic), gbk (Chinese), "
        'cp932 (Japanese), cp949 (Korean) or utf-16 (Excel\'s "Unicode text"). Or save the file as UTF-8.'
    )
