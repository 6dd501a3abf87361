"""Writes the statements that ran as a SQL script."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from basket.db.database import Database
from basket.errors import InputError

HEADER = "-- The statements of one basket run, in order, each with the time that it took.\n"


@contextmanager
def script_of(database: Database, path: str | None) -> Iterator[None]:
    """Write the script when the block ends, also after a failure."""
    if path is None:
        yield
        return
    file = Path(path)
    if file.is_file() and file.stat().st_size and file.suffix.lower() != ".sql":
        raise InputError(f'--show-sql would overwrite "{path}". Name a new file, or one that ends in .sql.')
    try:
        script = file.open("w", encoding="utf-8")
    except OSError as error:
        raise InputError(f'--show-sql cannot write "{path}": {error.strerror}. Choose another path.') from None
    with script:
        try:
            yield
        finally:
            script.write(HEADER)
            for number, statement in enumerate(database.statements, 1):
                sql = statement.sql.strip().rstrip(";")
                script.write(f"\n-- [{number}] {statement.seconds:.3f} s\n{sql};\n")
