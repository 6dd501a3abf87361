"""Renders the templates in sql/.

In a template, `{{ value }}` is a quoted constant unless the value is `Sql`, `{{ name | id }}` is a quoted
name, `{{ values | join }}` is a list of constants, and `{{ work("pairs") }}` is a work table.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from importlib.resources import files

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, Undefined
from jinja2.bccache import Bucket

from basket.db.quoting import Sql, identifier, joined, literal

WORK_PREFIX = "basket_work_"


def work(*parts: object) -> Sql:
    """The name of a work table: `work("level", 3)` is basket_work_level_3."""
    return identifier(WORK_PREFIX + "_".join(map(str, parts)))


def _quoted(value: object) -> Sql:
    return Sql(str(value)) if isinstance(value, Undefined) else literal(value)


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling the templates anew would take longer than a small run."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a full disk costs time here, not the run
            super().dump_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(str(files("basket.sql"))),
        undefined=StrictUndefined,
        # With these two, nothing reaches the SQL unquoted, and what a macro returns is not quoted twice.
        autoescape=True,
        finalize=_quoted,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    with suppress(OSError, RuntimeError):  # Jinja finds no private folder for temporary files
        environment.bytecode_cache = _CompiledTemplates(pattern="basket-%s.cache")
    environment.filters.update(id=identifier, join=joined, sql=Sql)
    environment.globals["work"] = work
    return environment


def render(template: str, /, **values: object) -> Sql:
    """The SQL of sql/<template>.sql."""
    return Sql(_environment().get_template(f"{template}.sql").render(values).strip())


def templates_in(folder: str) -> list[str]:
    """The templates of a folder in name order, less the macro files, whose names start with `_`."""
    names = sorted(entry.name for entry in (files("basket.sql") / folder).iterdir())
    return [f"{folder}/{name[:-4]}" for name in names if name.endswith(".sql") and name[0] != "_"]
