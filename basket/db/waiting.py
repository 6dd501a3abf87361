"""Waits a bounded time for a database that another process holds."""

from __future__ import annotations

import logging
import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from basket.errors import BusyError, InputError

progress = logging.getLogger("basket.progress")

DEFAULT_WAIT = 3.0  # seconds: about as long as a large publish holds the file
PAUSE = 0.1

_wait: ContextVar[float | None] = ContextVar("wait", default=None)
T = TypeVar("T")


@contextmanager
def waiting(seconds: float) -> Iterator[None]:
    """How long each database that is opened in this block is waited for."""
    token = _wait.set(seconds)
    try:
        yield
    finally:
        _wait.reset(token)


def when_free(attempt: Callable[[], T]) -> T:
    deadline = time.monotonic() + _seconds()
    announced = False
    while True:
        try:
            return attempt()
        except BusyError:
            if time.monotonic() >= deadline:
                raise
        if not announced:
            progress.info("Waiting for another process to close the database")
            announced = True
        time.sleep(PAUSE)


def _seconds() -> float:
    if (seconds := _wait.get()) is not None:
        return seconds
    given = os.environ.get("BASKET_WAIT") or DEFAULT_WAIT
    try:
        if 0 <= float(given) < math.inf:
            return float(given)
    except ValueError:
        pass
    raise InputError(f'BASKET_WAIT "{given}" is not a number of seconds. Set it like BASKET_WAIT=60.')
