"""The commands that a page gives, to copy into a shell. A database's address may hold a password, so none is named."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from basket.api_snapshot import Snapshot
from basket.judging.settings import MiningRunSettings
from basket.lines.reopen import was_frame
from basket.lines.settings import BasketSettings, InspectSettings
from basket.review.settings import ReviewSettings
from basket.runs.kinds import MINE, REVIEW, SEGMENT
from basket.runs.runs import Run
from basket.segments.settings import SegmentSettings
from basket.settings import DEFAULT_SCHEMA, HOW_TO_RUN, Settings, as_flags

TABLE = "TABLE"  # for a DataFrame, or for order lines that no run read

_READ_LINES: dict[str, type[Settings]] = {
    "inspect": InspectSettings,
    "mine": MiningRunSettings,
    "segment": SegmentSettings,
    "review": ReviewSettings,
}
_NOT_REPEATED = {*HOW_TO_RUN, "name", "by", "refresh"} - {"stream"}


@dataclass(frozen=True)
class Current:
    """The newest run of a kind and a name."""

    run_id: int
    is_a_jobs: bool
    lines: tuple[object, ...]  # which it read; never shown


@dataclass(frozen=True)
class Commands:
    schema: str
    current: Mapping[str, Mapping[str, Current]]  # by kind of run, and name

    @classmethod
    def of(cls, results: Snapshot, schema: str) -> Commands:
        current = {
            kind.name: {
                run.name: Current(run.run_id, bool(run.job), tuple(map(run.settings.get, ("table", "query", "where"))))
                for run in reversed(results.runs(kind))
            }
            for kind in (MINE, SEGMENT, REVIEW)
        }
        return cls(schema, current)

    def __call__(self, verb: str, *arguments: str, of: Run[Any] | None = None, name: str | None = None) -> str:
        """`of` is a screened run: the command shows its results, or reads its lines and publishes under `name`."""
        database, flags = "DB", {}
        if of and verb in _READ_LINES:
            database, flags = "SOURCE" if is_apart(of) else "DB", self._to_read(verb, of, name or of.name)
        elif of:
            flags = {"name": of.name} if self._is_current(of) else {"run": of.run_id}
        if self.schema != DEFAULT_SCHEMA and verb != "inspect":
            flags["schema"] = self.schema
        words = [*as_flags(flags), *arguments]
        if verb == "review":  # its first argument is a category, which may look like a flag
            category, rest = arguments[0], [*as_flags(flags), *arguments[1:]]
            words = [*rest, "--", category] if category.startswith("-") else [category, *rest]
        return shlex.join(["basket", verb, database, *words])

    def _to_read(self, verb: str, run: Run[Any], name: str) -> dict[str, Any]:
        flags = _repeated(verb, run)
        if verb == "inspect":
            return flags
        holder = self.current[verb].get(name)
        if holder and holder.is_a_jobs:  # only the job may publish under its name
            flags["name"] = f"{name} by hand"
        elif verb == "review" and self._is_followed(run, name) and TABLE not in flags.values():
            flags = {"level": flags["level"]} if "level" in flags else {}
            flags |= {"name": name} if len({*self.current["mine"], *self.current["review"]}) > 1 else {}
        else:
            flags["name"] = name
        return flags | ({"results": "DB"} if is_apart(run) else {})

    def _is_followed(self, run: Run[Any], name: str) -> bool:
        """Whether a review without flags reads this run's lines: it takes those of the last run of its name."""
        earlier = [self.current[kind][name] for kind in ("mine", "review") if name in self.current[kind]]
        last = max(earlier, key=lambda one: one.run_id, default=None)
        return self._is_current(run) and last is not None and last.lines == self.current[run.kind][run.name].lines

    def _is_current(self, run: Run[Any]) -> bool:
        return self.current[run.kind][run.name].run_id == run.run_id


def is_apart(run: Run[Any]) -> bool:
    """Whether the run read one database, and kept its results in another."""
    return bool(run.settings.get("results"))


def _repeated(verb: str, run: Run[Any]) -> dict[str, Any]:
    """The run's settings that the command has too. Of another kind of run, only those that say how lines are read."""
    if run.summary.get("source") == "feature table":
        return {"table": TABLE}
    options = _READ_LINES[verb].options()
    names = options.keys() - _NOT_REPEATED
    if verb != run.kind:
        names &= BasketSettings.options().keys()
    if verb == "review":  # its categories are arguments, and its level is not that of other runs
        names.discard("category" if verb == run.kind else "level")
    return {
        name: TABLE if was_frame(value) else value
        for name, value in run.settings.items()
        if name in names and value not in (None, [], options[name].default)
    }
