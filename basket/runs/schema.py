"""The results schema of one database: whether it is ours, and bringing it up to date."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from basket.db.database import Database
from basket.db.quoting import Sql, identifier
from basket.db.templates import render, templates_in
from basket.errors import InputError

VERSION_TABLE = "basket_version"


@cache
def revisions() -> list[str]:
    """Oldest first. They are read from the file names, since importing Alembic would double start-up."""
    names = (entry.name for entry in (files("basket.migrations") / "versions").iterdir())
    return sorted(name.partition("_")[0] for name in names if name[0].isdigit() and name.endswith(".py"))


@dataclass(frozen=True)
class Results:
    database: Database
    schema: str

    def table(self, name: str) -> Sql:
        """A table's or view's full name."""
        return identifier(self.database.catalog, self.schema, name)

    def revision(self) -> str | None:
        """None before first use. A schema that is someone else's, or a newer release's, is refused."""
        names = {row["name"] for row in self.database.rows(render("db/schema_objects", schema=self.schema))}
        if not names:
            return None
        if VERSION_TABLE not in names:
            raise InputError(
                f'Schema "{self.schema}" holds tables that basket did not make, and is left as it is. '
                "Choose another with --schema."
            )
        revision = str(self.database.value(render("runs/runs:revision", table=self.table(VERSION_TABLE))))
        if revision not in revisions():
            raise InputError(
                f'Schema "{self.schema}" was written by a newer release of basket (revision {revision}), and is '
                "left as it is. Upgrade basket, or choose another schema with --schema."
            )
        return revision

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that starts only when other writers are done, and so sees their runs."""
        with self.database.locked(f"results {self.schema}"), self.database.transaction():
            yield

    def upgrade(self) -> None:
        """Apply the missing revisions and define the views anew, all or nothing."""
        if self.revision() == revisions()[-1]:
            return
        from alembic import command
        from alembic.config import Config

        config = Config(
            attributes={
                "connection": self.database.sqlalchemy,
                "schema": self.schema,
                "version_table": VERSION_TABLE,
            }
        )
        config.set_main_option("script_location", str(files("basket.migrations")).replace("%", "%%"))
        with self.writing():
            # A role may own its schema and yet lack the right to create one, which IF NOT EXISTS would need too.
            if not self.database.rows(render("db/schemas", schema=self.schema)):
                self.database.run(render("db/create_schema", catalog=self.database.catalog, schema=self.schema))
            command.upgrade(config, "head")
            self.define_views()

    def define_views(self) -> None:
        self.mark_current_runs()
        for template in templates_in("views"):
            self.database.run(render(template, results=self))

    def mark_current_runs(self) -> None:
        """Point the views at the newest published run of each kind and name."""
        runs = self.database.rows(render("runs/runs:newest", results=self))
        self.database.run(render("runs/is_current", results=self, run_ids=[run["run_id"] for run in runs]))
