"""`basket export`: one run's rows of a results view, as a file."""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.connect import Target
from basket.db.quoting import Sql
from basket.db.templates import render
from basket.errors import InputError, StatementError, did_you_mean
from basket.results.export.files import FORMATS, check_path, file_format
from basket.results.export.pmml import write_pmml
from basket.results.export.tables import write_table
from basket.results.runs import Run, find_run, open_results
from basket.results.schema import Results
from basket.settings import DEFAULT_SCHEMA, Settings

PMML_VIEWS = ("rules", "top_rules", "itemsets")
_HISTORY = "_history"
# Files that are the same each time can be compared. Other views are sorted by all their columns.
_ORDER = {
    "rules": ["lift DESC", "count DESC", "rule_id"],
    "evaluated_rules": ["lift DESC", "count DESC", "rule_id"],
    "top_rules": [],
    "itemsets": ["count DESC", "items"],
    "items": ["count DESC", "item"],
}


@dataclass(frozen=True, kw_only=True)
class ExportSettings(Settings):
    out: str
    view: str = "rules"
    format: str | None = None  # by default, what `out` ends in
    where: str | None = None
    name: str | None = None
    run: int | None = None
    schema: str = DEFAULT_SCHEMA

    @property
    def kind(self) -> str:
        """The command whose results the view shows."""
        return "segment" if self.view.startswith("segment") else "evaluate" if self.view.startswith("evalu") else "mine"

    def check(self) -> None:
        self.require_one_of("format", *FORMATS)
        object.__setattr__(self, "view", self.view.removeprefix(f"{self.schema}.").replace("-", "_"))
        if file_format(self.out, self.format) == "pmml" and self.view not in PMML_VIEWS:
            raise InputError(f'PMML holds {", ".join(PMML_VIEWS)}. Export "{self.view}" as CSV or Parquet.')


@dataclass(frozen=True)
class Exported:
    file: str
    format: str
    view: str
    name: str
    run_id: int
    rows: int


def export(target: Target, settings: ExportSettings) -> Exported:
    """`target` is the database of the results. After any failure, an earlier file is as it was."""
    path, format = check_path(settings.out, target), file_format(settings.out, settings.format)
    with open_results(target, settings.schema) as results:
        results.database.configure(preserve_insertion_order=True)
        with results.database.transaction():
            run, rows = _chosen_rows(results, settings)
            if format == "pmml":
                count = write_pmml(results, run, rows, path, of_rules=settings.view != "itemsets")
            else:
                count = write_table(results.database, rows, path, format)
    return Exported(str(path), format, settings.view, run.name, run.run_id, count)


def _chosen_rows(results: Results, settings: ExportSettings) -> tuple[Run, Sql]:
    database, view = results.database, settings.view
    views = [row["name"] for row in database.rows(render("export/views", results=results))]
    offered = [name for name in views if not name.endswith((_HISTORY, "runs"))]
    if view not in offered:
        hint = did_you_mean(view, offered) or f" Pass one of {', '.join(offered)}."
        raise InputError(f'There is no view "{view}" to export.{hint}')
    run = find_run(results, settings.kind, settings.name, settings.run)
    if view + _HISTORY in views:
        view += _HISTORY
    elif run != find_run(results, settings.kind, run.name):
        raise InputError(f'The view "{view}" shows only the newest run. Leave out --run.')
    order = [Sql(key) for key in _ORDER.get(settings.view, ["ALL"])]
    rows = render("export/view_rows", view=results.table(view), run=run, where=Sql(settings.where or ""), order=order)
    if settings.where:
        database.check_one_select(f"SELECT 1 WHERE {settings.where}", "--where")
        database.check_one_select(rows, "--where")
        try:
            database.columns(Sql(f"({rows})"))
        except StatementError as error:
            raise InputError(f"--where cannot be run. {error.cause}") from None
    return run, rows
