"""The cache of one name: Parquet files and a list of their checksums. Whatever is wrong with it only costs time."""

from __future__ import annotations

import glob
import hashlib
import json
import logging
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.errors import BasketError
from basket.mining.refresh.fingerprints import digest

log = logging.getLogger("basket")

CHUNK_BYTES = 2**20


@dataclass(frozen=True)
class Contents:
    about: dict[str, Any]
    tables: Mapping[str, Query]


class Cache:
    def __init__(self, results_file: Path, schema: str, name: str) -> None:
        own = hashlib.sha256(json.dumps([schema.lower(), name]).encode()).hexdigest()[:16]
        self.folder = results_file.resolve().with_name(f"{results_file.name}.refresh") / own
        self._list = self.folder / "contents.json"

    @contextmanager
    def opened(self) -> Iterator[Contents | None]:
        """None unless it is whole and of this release. Its tables can be read until the block ends."""
        with ExitStack() as stack:
            contents = None
            with suppress(OSError, ValueError, LookupError, TypeError):
                if self._list.exists():
                    stack.enter_context(self._lock())
                    contents = self._verified()
            yield contents

    def save(self, database: Database, about: dict[str, Any], tables: Mapping[str, Query]) -> None:
        try:
            self.folder.parent.mkdir(exist_ok=True)
            with self._lock():
                shutil.rmtree(self.folder, ignore_errors=True)
                # It tells what each basket held, which readers of the results need not be allowed to know.
                self.folder.mkdir(mode=0o700)
                self._write(database, about, tables)
        except (OSError, BasketError) as error:
            log.warning('The cache "%s" cannot be written, so the next run will be a full one. %s', self.folder, error)
            self.clear()

    def _write(self, database: Database, about: dict[str, Any], tables: Mapping[str, Query]) -> None:
        checksums = {}
        for table, rows in tables.items():
            database.run(render("mining/refresh/cache:write", rows=rows, file=str(self._file(table))))
            checksums[table] = _checksum(self._file(table))
        listed = {"about": about, "checksums": checksums, "seal": digest(about, checksums)}
        self._list.write_text(json.dumps(listed), encoding="utf-8")

    def clear(self) -> None:
        with suppress(OSError):
            if self.folder.exists():
                with self._lock():
                    shutil.rmtree(self.folder)

    def _verified(self) -> Contents | None:
        listed = json.loads(self._list.read_text(encoding="utf-8"))
        about, checksums = listed["about"], listed["checksums"]
        if listed["seal"] != digest(about, checksums):
            return None
        if any(_checksum(self._file(table)) != checksum for table, checksum in checksums.items()):
            return None
        tables = {
            table: render("mining/refresh/cache:read", file=glob.escape(str(self._file(table)))) for table in checksums
        }
        return Contents(about, tables)

    def _file(self, table: str) -> Path:
        return self.folder / f"{table}.parquet"

    def _lock(self) -> FileLock:
        """Raises an OSError while another process holds it."""
        return FileLock(self.folder.with_suffix(".lock"), timeout=0)


def _checksum(file: Path) -> list[int]:
    checksum = 0
    with file.open("rb") as stream:
        while chunk := stream.read(CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
        return [stream.tell(), checksum]
