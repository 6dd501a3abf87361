"""Lets Ctrl-C stop a statement at once. Python handles signals only when DuckDB returns, which may take hours."""

from __future__ import annotations

import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from basket.db.duckdb.database import DuckDB

# A statement gets this long to notice the signal itself, so that those that clean up after it are not hit.
GRACE = 0.2


@contextmanager
def interruptible(database: DuckDB) -> Iterator[None]:
    """A program that handles a signal its own way is left to it; a handler opts in with `interrupts = True`."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    numbers = {n for n, h in handlers.items() if h is signal.default_int_handler or getattr(h, "interrupts", False)}
    if not numbers or threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        earlier = signal.set_wakeup_fd(writer.fileno())
        watcher = threading.Thread(target=_watch, args=(database, reader, numbers, earlier), daemon=True)
        try:
            watcher.start()
            yield
        finally:
            signal.set_wakeup_fd(earlier)
            writer.shutdown(socket.SHUT_WR)
            if watcher.is_alive():
                watcher.join()


def _watch(database: DuckDB, reader: socket.socket, numbers: set[int], earlier_fd: int) -> None:
    with suppress(OSError):
        while received := reader.recv(16):
            if earlier_fd != -1:  # an event loop, or another open database
                with suppress(OSError):
                    os.write(earlier_fd, received)
            if numbers & set(received) and (statement := database.running_since) is not None:
                time.sleep(GRACE)
                if database.running_since == statement:
                    database.connection.interrupt()
