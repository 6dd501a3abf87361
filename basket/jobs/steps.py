"""The steps that a job can have, in the order in which they run."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from basket.lines.settings import LineSettings
from basket.settings import Settings

# What may stand at the top of a job file, for all steps that have a use for it.
SHARED = tuple(name for name in LineSettings.options() if name != "show_sql")
_RUN = ("name", "table", "query", "where", "results", "schema", "stream", "memory_limit", "threads")


_MODULES = {
    "load": "basket.load.command",
    "mine": "basket.mine",
    "segment": "basket.segments.command",
    "assign": "basket.segments.assign",
    "export": "basket.runs.export.command",
    "report": "basket.report.command",
}


@dataclass(frozen=True)
class StepType:
    """Its workflow is the function of its name in the module of its name; that one's `settings` are its keys."""

    name: str
    inherits: tuple[str, ...]
    publishes: str | None = None  # the kind of its run
    reads_results: bool = False  # else the source
    defaults: Mapping[str, Any] = field(default_factory=dict)  # where a job differs from the command

    @property
    def workflow(self) -> Callable[..., Any]:
        return getattr(import_module(_MODULES[self.name]), self.name)

    @property
    def settings_class(self) -> type[Settings]:
        annotation = inspect.signature(self.workflow).parameters["settings"].annotation
        return getattr(inspect.getmodule(self.workflow), annotation)

    @property
    def keys(self) -> list[str]:
        return list(self.settings_class.options())


STEP_TYPES = {
    step.name: step
    for step in (
        StepType("load", ("table", "basket"), defaults={"append": True}),
        StepType("mine", SHARED, publishes="mine", defaults={"refresh": True}),
        StepType("segment", SHARED, publishes="segment"),
        StepType("assign", _RUN, publishes="segment"),
        StepType("export", ("name", "schema"), reads_results=True),
        StepType("report", ("name", "schema"), reads_results=True),
    )
}
# Keys that hold paths, which are relative to the job file.
PATHS = ("file", "out", "show_sql")
# A step that states one of a pair does not get the other from the top of the file, or by default.
RIVALS = (("table", "query"), ("price", "amount"), ("append", "replace"))
