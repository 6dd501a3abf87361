"""Makes SIGTERM, as schedulers send it, stop a command as cleanly as Ctrl-C does."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def stopping_on_signals() -> Iterator[list[int]]:
    """Gives the numbers of the signals received. The first interrupts; a second one ends the process at once."""
    received: list[int] = []
    wanted = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: handler for number in wanted if (handler := signal.getsignal(number)) != signal.SIG_IGN}

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        for handled in earlier:
            signal.signal(handled, signal.SIG_DFL)
        raise KeyboardInterrupt

    for number in earlier:
        signal.signal(number, stop)
    try:
        yield received
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
