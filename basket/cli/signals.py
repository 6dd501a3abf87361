"""Makes SIGTERM, as schedulers send it, stop a command as cleanly as Ctrl-C does."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Stop:
    interrupts = True  # also a running statement: see basket.db.duckdb.interrupts

    def __init__(self) -> None:
        self.received: list[int] = []

    def __call__(self, number: int, _frame: object) -> None:
        self.received.append(number)
        signal.signal(number, signal.SIG_DFL)
        raise KeyboardInterrupt


@contextmanager
def stopping_on_signals() -> Iterator[list[int]]:
    """Gives the numbers of the signals received. The first interrupts; a second one ends the process at once."""
    stop = _Stop()
    wanted = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: signal.signal(number, stop) for number in wanted if signal.getsignal(number) != signal.SIG_IGN}
    try:
        yield stop.received
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
