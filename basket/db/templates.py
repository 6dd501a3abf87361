"""The templates in sql/, and their text in a dialect.

In a template, `{{ value }}` is a quoted constant unless the value is SQL, `{{ name | id }}` is a quoted name,
`{{ values | join }}` is a list of constants, and `d` is the dialect.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeAlias

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemBytecodeCache,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    Undefined,
)
from jinja2.bccache import Bucket

from basket.db.dialect import Dialect
from basket.db.quoting import Sql


@dataclass(frozen=True, eq=False)
class Template:
    """A template with its values. The database that runs it writes it out, in its own dialect."""

    name: str
    values: Mapping[str, object]

    def with_values(self, **values: object) -> Template:
        return Template(self.name, {**self.values, **values})

    def __str__(self) -> str:
        raise TypeError(f"{self.name} has no text yet: ask Database.text")


Query: TypeAlias = Sql | Template


def render(template: str, /, **values: object) -> Template:
    """The SQL of sql/<template>.sql. Short queries share a file as macros, named "<template>:<macro>".

    A value is None, a number, a text, a date or a relation; or a list, mapping or frozen dataclass of those.
    """
    return Template(template, values)


def all_rows(table: Query) -> Template:
    return render("db/rows:all_rows", table=table)


def bracketed(query: Query) -> Template:
    """A query in the form that can follow FROM."""
    return render("db/rows:bracketed", query=query)


def no_rows(relation: Query) -> Template:
    return render("db/rows:no_rows", relation=relation)


def written(template: Template, dialect: Dialect) -> Sql:
    name, _, macro = template.name.partition(":")
    file = _environment(dialect).get_template(f"{name}.sql")
    if macro and not hasattr(file.module, macro):  # an engine's file has only the macros that differ
        file = _environment(dialect).get_template(f"shared/{name}.sql")
    return Sql((getattr(file.module, macro)(**template.values) if macro else file.render(template.values)).strip())


def templates_in(folder: str) -> list[str]:
    """The templates of a folder in name order, less the macro files, whose names start with `_`."""
    names = sorted(entry.name for entry in (files("basket.sql") / folder).iterdir())
    return [f"{folder}/{name[:-4]}" for name in names if name.endswith(".sql") and name[0] != "_"]


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling the templates takes longer than a small run. A damaged file or a full disk costs only that time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, zlib.error):
            bucket.bytecode_from_string(zlib.decompress(self._file(bucket).read_bytes()))

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            self._file(bucket).write_bytes(zlib.compress(bucket.bytecode_to_string(), level=0))  # for its checksum

    def _file(self, bucket: Bucket) -> Path:
        return Path(self.directory, self.pattern % bucket.key)


@cache
def _environment(dialect: Dialect) -> Environment:
    def quoted(value: object) -> Sql:
        if isinstance(value, Template):
            return written(value, dialect)
        return Sql(str(value)) if isinstance(value, Undefined) else dialect.literal(value)

    def joined(values: Iterable[object], separator: str = ", ") -> Sql:
        return Sql(separator.join(map(quoted, values)))

    def as_sql(text: str | Template) -> Sql:
        return written(text, dialect) if isinstance(text, Template) else Sql(text)

    folder = str(files("basket.sql"))
    shared = FileSystemLoader(folder)
    environment = Environment(
        loader=ChoiceLoader(
            [FileSystemLoader(f"{folder}/engines/{dialect.name}"), shared, PrefixLoader({"shared": shared})]
        ),
        undefined=StrictUndefined,
        # With these two, nothing reaches the SQL unquoted, and what a macro returns is not quoted twice.
        autoescape=True,
        finalize=quoted,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    with suppress(OSError, RuntimeError):  # Jinja finds no private folder for temporary files
        environment.bytecode_cache = _CompiledTemplates(pattern=f"basket-{dialect.name}-%s.cache")
    environment.filters.update(id=dialect.quote, join=joined, sql=as_sql)
    environment.globals.update(d=dialect)
    return environment
