"""Shows the library's log on standard error.

Records of the logger "basket" are notices, and stay. Those of "basket.progress" say what is being worked
on: a terminal shows the latest one beside a spinner, and a log file gets none.
"""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from basket.cli.output import printable

if TYPE_CHECKING:
    from rich.status import Status


class _Stderr(logging.Handler):
    spinner: Status | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.flush()
        message = "\n".join(map(printable, record.getMessage().split("\n")))
        if record.name != "basket.progress":
            print(("Note: " if record.levelno >= logging.WARNING else "") + message, file=sys.stderr)
        elif sys.stderr.isatty():
            from rich.console import Console
            from rich.text import Text

            self.spinner = Console(stderr=True).status(Text(message))
            self.spinner.start()

    def flush(self) -> None:
        if self.spinner is not None:
            self.spinner.stop()
            self.spinner = None


@contextmanager
def progress_on_stderr() -> Iterator[None]:
    logger, handler = logging.getLogger("basket"), _Stderr()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        handler.flush()
        logger.removeHandler(handler)
        logger.setLevel(level)
