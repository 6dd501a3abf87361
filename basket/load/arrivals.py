"""Tells the files that a table has taken from those that are new. Only bytes say that two files are related."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from basket.errors import BusyError
from basket.load.ledger import Ledger, LoadedFile
from basket.load.paths import WORKBOOKS, extension, partition_of
from basket.load.settings import LoadSettings

# Some file systems keep times to 2 s, so a file may yet change within that time and keep its stamp.
_STAMP_SECONDS = 2


@dataclass
class Arrival:
    """A file, or a sheet of one, that has to be read."""

    path: Path
    record: LoadedFile
    stamp: list[int]
    earlier: LoadedFile | None  # a file whose bytes are the start of this one
    is_standing: bool  # the flags were left in a job or a script, so they are no answer about this very file

    @property
    def is_copy(self) -> bool:
        """Whether it has no new line, and is read only because its statuses may have gone back."""
        return self.earlier is not None and self.earlier.sha256 == self.record.sha256

    @property
    def title(self) -> str:
        return f'"{self.path}"' + (f', sheet "{self.record.sheet}"' if extension(self.path) in WORKBOOKS else "")

    def require_unchanged(self) -> None:
        if _stamp(self.path) != self.stamp:
            raise BusyError(f'"{self.path}" changed while it was read. Load it again once it is complete.')


def sort_out(
    paths: list[Path], ledger: Ledger, settings: LoadSettings, *, in_job: bool
) -> tuple[list[Arrival], list[LoadedFile]]:
    """The files to read, and the records of the others."""
    files, remembered, settled = list(ledger.files), ledger.checksums, ledger.settled
    is_habit = not set(settled.routine_flags).isdisjoint(settings.remedies)
    by_content = {(file.sha256, file.sheet): file for file in files}
    by_path = {(file.path, file.sheet): file for file in files}
    sizes = {file.bytes for file in files if file.rows}
    arrivals, skipped = list[Arrival](), list[LoadedFile]()
    for path in paths:
        name, stamp = str(path.resolve()), _stamp(path)
        prefixes: list[str] = []
        if name not in remembered or remembered[name][0] != stamp:
            prefixes = _checksums(path, sizes)
            remembered[name] = [stamp if time.time() - stamp[2] / 1e9 > _STAMP_SECONDS else None, prefixes[-1]]
        sha256, folders = remembered[name][1], "/".join(map(str, partition_of(path).items())) or None
        for sheet in dict.fromkeys(settings.sheet if extension(path) in WORKBOOKS else ()) or [folders]:
            here = by_path.get((name, sheet)) or by_path.get((name, None) if folders else (name, sheet))
            same = here if here and here.sha256 == sha256 else by_content.get((sha256, sheet))
            is_routine = settings.append or here is not None
            is_standing = in_job or (is_routine and is_habit)
            # A file that was renamed keeps its time. One that was written since is the latest word on its statuses.
            if same and (same in (here, files[-1]) or stamp[1] < settled.last_written):
                skipped.append(same)
                continue
            starts = (by_content.get((prefix, sheet)) for prefix in reversed(prefixes or _checksums(path, sizes)))
            record = LoadedFile(name, sheet, sha256, stamp[0])
            arrivals.append(Arrival(path, record, stamp, next(filter(None, starts), None), is_standing))
            if is_routine or ledger.is_new:
                settled.routine_flags = sorted({*settled.routine_flags, *settings.remedies})
            if stamp[0]:
                files.append(by_content.setdefault((sha256, sheet), record))
                settled.last_written = max(settled.last_written, stamp[1])
                sizes |= {stamp[0]} if ends_a_line(path, stamp[0]) else set()
    return arrivals, skipped


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def ends_a_line(path: Path, size: int) -> bool:
    with path.open("rb") as file:
        file.seek(size - 1)
        return file.read(1) == b"\n"


def _checksums(path: Path, sizes: Collection[int]) -> list[str]:
    """The SHA-256 of the file's first bytes, for each of these sizes that is less than its own, and then of all."""
    digest, found, whole = hashlib.sha256(), [], path.stat().st_size
    with path.open("rb") as file:
        for size in [*sorted(size for size in sizes if size < whole), whole]:
            while chunk := file.read(min(1 << 20, size - file.tell())):
                digest.update(chunk)
            found.append(digest.hexdigest())
    return found
