"""Holds back some of what a command logs."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

log = logging.getLogger("basket")


def without_notes() -> AbstractContextManager[None]:
    return _only(lambda _: False)


def each_note_once() -> AbstractContextManager[None]:
    """For a command that reads the same lines twice."""
    said: set[str] = set()

    def is_new(note: str) -> bool:
        new = note not in said
        said.add(note)
        return new

    return _only(is_new)


@contextmanager
def _only(wanted: Callable[[str], bool]) -> Iterator[None]:
    thread = threading.get_ident()

    def passes(record: logging.LogRecord) -> bool:
        return threading.get_ident() != thread or wanted(record.getMessage())

    log.addFilter(passes)
    try:
        yield
    finally:
        log.removeFilter(passes)
