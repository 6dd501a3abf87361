"""The steps that a job can have, in the order in which they run."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from basket.lines.settings import LineSettings
from basket.runs.kinds import KINDS
from basket.settings import Settings

# What may stand at the top of a job file, for all steps that have a use for it.
SHARED = tuple(name for name in LineSettings.options() if name != "show_sql")


@dataclass(frozen=True)
class StepType:
    """It calls the function of its name in `module`, and its keys are the options of that function's `settings`."""

    name: str
    module: str
    inherits: tuple[str, ...]
    publishes: str | None = None  # the kind of its run
    reads_results: bool = False  # else the source

    @property
    def function(self) -> Callable[..., Any]:
        return getattr(import_module(self.module), self.name)

    @property
    def settings_class(self) -> type[Settings]:
        annotation = inspect.signature(self.function).parameters["settings"].annotation
        return getattr(inspect.getmodule(self.function), annotation)

    @property
    def takes_job(self) -> bool:
        """Whether the function acts otherwise in a job, and so has a parameter for its guard."""
        return "job" in inspect.signature(self.function).parameters

    @property
    def keys(self) -> list[str]:
        return list(self.settings_class.options())


STEP_TYPES = {
    step.name: step
    for step in (
        StepType("load", "basket.load.command", ("table", "basket", "memory_limit", "threads")),
        *(StepType(name, module, SHARED, kind.name) for kind in KINDS for name, module in kind.steps.items()),
        StepType("export", "basket.runs.export.command", ("name", "schema"), reads_results=True),
        StepType("report", "basket.report.command", ("name", "schema"), reads_results=True),
    )
}
# Where a step that has the key differs from its command.
DEFAULTS: dict[str, Any] = {"append": True, "refresh": True}
# Keys that hold paths, which are relative to the job file.
PATHS = ("file", "out", "show_sql")
# A step that states one of a pair does not get the other from the top of the file, or by default.
RIVALS = (("table", "query"), ("price", "amount"), ("append", "replace"))
