"""Turns Spark's errors into ours."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import PySparkException

from basket.errors import BasketError, InputError, ResourceError, refused

_GONE = ("UNAVAILABLE", "RETRIES_EXCEEDED", "SparkContext was shut down", "stopped SparkContext", "INVALID_HANDLE")


@contextmanager
def explained(database: str, sql: str) -> Iterator[None]:
    try:
        yield
    except (PySparkException, Py4JError, ConnectionError) as error:
        raise _ours(error, database, sql) from None


def _ours(error: Exception, database: str, sql: str) -> BasketError:
    text = str(error.java_exception if isinstance(error, Py4JJavaError) else error).strip()
    cause = text.partition("\n")[0].split("SQLSTATE")[0].strip()[:500]
    if "UNAUTHENTICATED" in text:
        return InputError(f'"{database}" refused the login. Check the token in the URL.')
    if any(sign in text for sign in _GONE) or not isinstance(error, PySparkException | Py4JJavaError):
        if sql.startswith("-- connect"):
            return ResourceError(f'"{database}" does not answer. Check the host and port, and that Spark runs.')
        return ResourceError(
            f'The connection to "{database}" was lost. Run again when Spark is back. Earlier results are unchanged.'
        )
    if "OutOfMemory" in text or "maxResultSize" in text or "No space left" in text:
        return ResourceError(f"Spark ran out of room: {cause} Give it more, or raise --min-support.")
    if "CREATE TABLE" in sql and any(
        sign in text for sign in ("ermission denied", "PERMISSION_DENIED", "Mkdirs failed")
    ):
        return InputError(
            f"Spark cannot write work tables: {cause} Set spark.basket.workSchema to a schema that it can."
        )
    return refused(cause, sql, unconvertible="CAST_INVALID_INPUT" in text)
