"""One job at a time writes to a results database, and one that was killed is recorded by the next."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime

from filelock import FileLock, Timeout

from basket.db.connect import Access, open_database, require_writable
from basket.db.waiting import waiting
from basket.errors import BasketError, BusyError
from basket.results.publish import record_failure
from basket.results.runs import current_run
from basket.results.schema import Results, revisions
from basket.workflows.jobs.file import Job

log = logging.getLogger("basket")

KILLED = "The process ended without a word: it was killed, perhaps for lack of memory, or the machine went down."


@dataclass(frozen=True)
class Note:
    """A step that has begun and has no row in the runs yet."""

    job: str
    schema: str
    kind: str
    name: str
    started_at: str
    cause: str = KILLED


class Journal:
    """The notes, in a file beside the results, as the database itself may be what fails."""

    def __init__(self, job: Job) -> None:
        results = self._results = job.results.resolve()
        # A mistyped source must not come into being as an empty database.
        self._access: Access = "write" if results == job.source.resolve() else "create"
        self._file = results.with_name(f"{results.name}.journal")
        self._notes: list[Note] = []
        with suppress(FileNotFoundError, ValueError, TypeError):
            self._notes = [Note(**note) for note in json.loads(self._file.read_bytes())]

    def begin(self, note: Note) -> None:
        self._save([*self._notes, note])

    def end(self, failure: Note | None = None) -> None:
        self._save(self._notes[:-1] + ([] if failure is None else [failure]))

    def record(self, *, quickly: bool = False) -> None:
        """Move the notes to the runs, if the results can be written at once; else they wait for the next job.

        `quickly` leaves them also where the schema would have to be made first.
        """
        if not self._notes:
            return
        with suppress(BasketError), waiting(0), open_database(self._results, self._access) as database:
            for note in self._notes:
                results, started_at = Results(database, note.schema), datetime.fromisoformat(note.started_at)
                if quickly and results.revision() != revisions()[-1]:
                    return
                results.upgrade()
                current = current_run(results, note.kind, note.name)
                if current is None or current.job != note.job or current.started_at < started_at:
                    record_failure(results, note.kind, note.name, started_at, {"job": note.job}, note.cause)
                self._save(self._notes[1:])

    def _save(self, notes: list[Note]) -> None:
        self._notes = notes
        draft = self._file.with_suffix(".journal-new")
        # On a full disk, the step's own error says more.
        with suppress(OSError):
            try:
                if notes:
                    draft.write_text(json.dumps([asdict(note) for note in notes]), encoding="utf-8")
                    draft.replace(self._file)
                else:
                    self._file.unlink(missing_ok=True)
            finally:
                draft.unlink(missing_ok=True)


@contextmanager
def turn_of(job: Job) -> Iterator[Journal]:
    """DuckDB's own lock is not enough: it is let go between steps."""
    require_writable(job.results)
    results = job.results.resolve()
    lock = FileLock(results.with_name(f"{results.name}.lock"))
    try:
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.info('Another job is running on "%s". Waiting for up to %g s.', job.results, job.wait)
            lock.acquire(timeout=job.wait)
    except Timeout:
        raise BusyError(
            f'Another job is still running on "{job.results}" after {job.wait:g} s. Try again later, or raise wait.'
        ) from None
    try:
        yield Journal(job)
    finally:
        lock.release()
