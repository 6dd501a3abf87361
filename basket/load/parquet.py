"""Reads Parquet row by row, for the layouts that are turned into lines. DuckDB scans order lines itself."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from basket.errors import InputError
from basket.load.grid import Grid, Row


def open_parquet(path: Path) -> Grid:
    with _opened(path) as file:
        names = file.schema_arrow.names

    def rows() -> Iterator[Row]:
        number = 1
        with _opened(path) as file:
            for batch in file.iter_batches(max(1, 500_000 // max(1, len(names)))):
                columns = [column.to_pylist() for column in batch.columns]
                yield from enumerate(map(list, zip(*columns, strict=True)), number)
                number += batch.num_rows

    return Grid(path, f'"{path}"', "row", rows, names=names)


@contextmanager
def _opened(path: Path) -> Iterator[ParquetFile]:
    try:
        with path.open("rb") as handle, ParquetFile(handle) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f'"{path}" is not a complete Parquet file ({cause}). Export or copy it again.') from None
