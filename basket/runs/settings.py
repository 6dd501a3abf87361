"""The settings of the commands that read, export and prune runs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from basket.errors import InputError
from basket.runs.export.files import FORMATS, file_format
from basket.runs.periods import Period
from basket.settings import DEFAULT_SCHEMA, Settings


@dataclass(frozen=True, kw_only=True)
class PruneSettings(Settings):
    """With both `keep` and `older_than`, a run goes only if both allow it."""

    name: str | None = None
    keep: int | None = None
    older_than: str | None = None
    release: bool = False
    dry_run: bool = False
    schema: str = DEFAULT_SCHEMA

    @property
    def deletes(self) -> bool:
        return self.keep is not None or self.older_than is not None

    @property
    def age(self) -> Period | None:
        return None if self.older_than is None else Period.parse(self.older_than, "--older-than")

    def check(self) -> None:
        if self.release and self.name is None:
            raise InputError("--release frees one name. Pass it with --name.")
        if not self.deletes and not self.release:
            raise InputError('Say what to delete: pass --keep 10, or --older-than "90 days".')
        self.require_at_least(1, "keep")
        _ = self.age


PMML_VIEWS = ("rules", "top_rules", "itemsets")


@dataclass(frozen=True, kw_only=True)
class ExportSettings(Settings):
    out: str | None = None
    into: str | None = None  # a table
    to: Any = None  # its database; by default that of the results
    replace: bool = False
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
        self.refuse_both("out", "into")
        if self.out is None and self.into is None:
            raise InputError("Say where to: pass --out with a file, or --into with a table.")
        if self.into is None and (self.to is not None or self.replace):
            raise InputError("--to and --replace are for a table. Name it with --into.")
        if self.out is not None and file_format(self.out, self.format) == "pmml" and self.view not in PMML_VIEWS:
            raise InputError(f'PMML holds {", ".join(PMML_VIEWS)}. Export "{self.view}" as CSV or Parquet.')
