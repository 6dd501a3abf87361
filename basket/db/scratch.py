"""Folders for spill and other passing files. What a killed process left is removed by the next one."""

from __future__ import annotations

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from basket.errors import ResourceError

PREFIX = "basket-scratch-"


def places(near: Path | None) -> list[Path]:
    """Where scratch folders may go, best first. A database's disk has room, whereas /tmp often lives in memory."""
    found = [] if near is None else [near.resolve().parent]
    with suppress(FileNotFoundError):  # no folder for temporary files can be written
        found.insert(0 if "TMPDIR" in os.environ else len(found), Path(tempfile.gettempdir()))
    return found


@contextmanager
def scratch_folder(near: Path | None = None) -> Iterator[Path]:
    """An empty private folder beside the file `near`, or else among the temporary files."""
    parents = places(near)
    for parent in parents:
        _sweep(parent)
    with ExitStack() as stack:
        for parent in parents:
            try:
                folder = stack.enter_context(folder_in(parent))
            except OSError:
                continue
            yield folder
            return
    raise ResourceError("There is no place for temporary files. Set TMPDIR to a folder that can be written.")


@contextmanager
def folder_in(parent: Path) -> Iterator[Path]:
    # The lock beside the folder tells that its owner lives, which a process id cannot across containers.
    folder = parent / (PREFIX + secrets.token_hex(8))
    with _owning(folder):
        folder.mkdir(mode=0o700)
        yield folder


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    """Hold a folder's lock, then remove both. Raises an OSError while another process holds it."""
    lock = folder.with_suffix(".lock")
    with FileLock(lock, timeout=0, thread_local=False):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                lock.unlink()


def _sweep(parent: Path) -> None:
    with suppress(OSError):
        for folder in {found.with_suffix("") for found in parent.glob(PREFIX + "[0-9a-f]" * 16 + "*")}:
            with suppress(OSError), _owning(folder):
                pass
