"""Tells the files that a table has taken from those that are new or have changed."""

from __future__ import annotations

import hashlib
import logging
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from basket.errors import BusyError
from basket.load.ledger import Ledger, LoadedFile
from basket.load.paths import WORKBOOKS, extension
from basket.load.settings import LoadSettings

log = logging.getLogger("basket")

# Some file systems keep times to 2 s, so a file may yet change within that time and keep its stamp.
_STAMP_SECONDS = 2


@dataclass
class Arrival:
    """A file, or a sheet of one, whose content the table has not taken."""

    path: Path
    record: LoadedFile
    stamp: list[int]
    earlier: LoadedFile | None  # its last edition: the file that it continues, or else the last at its path
    is_complete_edition: bool  # it has all the baskets of that edition, so one that it lacks never existed
    may_be_inherited: bool  # it is older than the ledger of a table that had rows, which may have come from it

    def number_as(self, number: int) -> None:
        self.record.file = number
        self.record.first_edition = self.earlier.first_edition if self.earlier else number

    def require_unchanged(self) -> None:
        if _stamp(self.path) != self.stamp:
            raise BusyError(f'"{self.path}" changed while it was read. Load it again once it is complete.')


def sort_out(paths: list[Path], ledger: Ledger, settings: LoadSettings) -> tuple[list[Arrival], list[LoadedFile]]:
    """The files to apply, and the records of those that were applied before."""
    by_content = {(file.sha256, file.sheet): file for file in ledger.files}
    by_path = {(file.path, file.sheet): file for file in ledger.files}
    last_editions = {file.first_edition: file for file in ledger.files}
    continuable = {(file.sha256, file.sheet): file for file in last_editions.values() if file.rows}
    sizes = {file.bytes for file in continuable.values()}
    remembered, arrivals, applied = ledger.checksums, list[Arrival](), list[LoadedFile]()
    for path in paths:
        name, stamp = str(path.resolve()), _stamp(path)
        is_remembered = name in remembered and remembered[name][0] == stamp
        *prefixes, sha256 = [remembered[name][1]] if is_remembered else _checksums(path, sizes)
        if time.time() - stamp[2] / 1e9 > _STAMP_SECONDS:
            remembered[name] = [stamp, sha256]
        for sheet in dict.fromkeys(settings.sheet if extension(path) in WORKBOOKS else ()) or [None]:
            same, before = by_content.get((sha256, sheet)), by_path.get((name, sheet))
            # A file whose last change was undone has changed again.
            is_undone = same and before and before.sha256 != sha256 and same.first_edition == before.first_edition
            if same and not same.file and stamp[0]:
                log.info('Skipped "%s", a copy of "%s".', path, same.path)
            elif same and same.file and (not is_undone or settings.compares_nothing):
                applied.append(same)
            else:
                if is_remembered:
                    prefixes = _checksums(path, sizes)[:-1]
                continued = next(filter(None, (continuable.get((prefix, sheet)) for prefix in prefixes[::-1])), None)
                earlier = continued or (before and last_editions[before.first_edition])
                record = LoadedFile(name, sheet, sha256, stamp[0])
                is_old = ledger.settled.is_inherited and stamp[1] / 1e9 <= ledger.settled.began
                arrivals.append(Arrival(path, record, stamp, earlier, continued is not None, is_old))
                by_content[sha256, sheet] = record
    return arrivals, applied


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _checksums(path: Path, sizes: Collection[int]) -> list[str]:
    """The SHA-256 of the file's first bytes, for each of these sizes that is less than its own, and then of all."""
    digest, found, whole = hashlib.sha256(), [], path.stat().st_size
    with path.open("rb") as file:
        for size in [*sorted(size for size in sizes if size < whole), whole]:
            while chunk := file.read(min(1 << 20, size - file.tell())):
                digest.update(chunk)
            found.append(digest.hexdigest())
    return found
