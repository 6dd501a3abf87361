"""Which runs a report is about."""

from __future__ import annotations

from basket.errors import InputError
from basket.report.settings import ShownSettings
from basket.runs.runs import Run, find_run, published_runs
from basket.runs.schema import Results

KINDS = ("mine", "segment")


def published_names(results: Results) -> dict[str, list[str]]:
    return {kind: sorted({run.name for run in published_runs(results, kind)}) for kind in KINDS}


def chosen_runs(results: Results, settings: ShownSettings) -> tuple[Run | None, Run | None]:
    """The rules and the segments of one name; without a name, the only ones there are."""
    runs = {kind: published_runs(results, kind) for kind in KINDS}
    if not any(runs.values()):
        raise InputError("There are no rules or segments to report on yet. Run basket mine or basket segment first.")
    name, chosen = settings.name, {}
    if settings.run is not None:
        kind = "segment" if any(run.run_id == settings.run for run in runs["segment"]) else "mine"
        chosen[kind] = find_run(results, kind, name, settings.run)
        name = chosen[kind].name
    if settings.segments is not None and "segment" not in chosen:
        chosen["segment"] = find_run(results, "segment", settings.segments)
    for kind, published in runs.items():
        if kind not in chosen and any(name in (None, run.name) for run in published):
            if kind == "segment" and "mine" in chosen and any(run.name == chosen["mine"].name for run in published):
                name = chosen["mine"].name
            chosen[kind] = find_run(results, kind, name)
    if name is not None and all(run.name != name for run in chosen.values()):
        find_run(results, "mine" if runs["mine"] else "segment", name)  # raises, with the names that there are
    return chosen.get("mine"), chosen.get("segment")
