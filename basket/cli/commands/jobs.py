"""`basket run`."""

from __future__ import annotations

from typing import Any

from basket.api import run_job
from basket.cli.command import SummaryFormat
from basket.cli.commands.load import account_of
from basket.cli.commands.runs import found_in
from basket.cli.output import print_table, say, to_json
from basket.jobs.settings import JobSettings


def run(settings: JobSettings, format: SummaryFormat = "table") -> None:
    """Run the steps of a job file: load, mine, segment, assign, review, recommend, export, report.

    \b
    Examples:
      basket run nightly.toml --dry-run
      basket run nightly.toml --format json
    """
    summary: dict[str, Any] = {"steps": []}
    try:
        summary = run_job(**settings.flags)
    except BaseException as error:
        summary = getattr(error, "summary", summary)
        raise
    finally:
        if format == "json":
            say(to_json(summary))
        elif any(entry["status"] != "skipped" for entry in summary["steps"]):
            _print(summary)


def _print(summary: dict[str, Any]) -> None:
    rows = [[e["step"], e["name"], e["status"], e.get("run_id"), e.get("seconds"), _about(e)] for e in summary["steps"]]
    print_table(["step", "name", "status", "run", "seconds", ""], rows)
    for entry in summary["steps"]:
        if entry["step"] == "load" and "summary" in entry:
            say("\n".join(account_of(entry["summary"])))
    if summary["pruned"]:
        say(f"Deleted old runs: {', '.join(map(str, summary['pruned']))}.")
    if summary["status"] == "planned":
        say("The job is in order. Nothing was changed.")


def _about(entry: dict[str, Any]) -> str:
    from basket.jobs.steps import STEP_TYPES

    parts = [found_in(STEP_TYPES[entry["step"]].figures, entry.get("summary", {}))]
    if "files" in entry:
        parts.append(f"{len(entry['files']):,} {'file' if len(entry['files']) == 1 else 'files'}")
    if "window" in entry:
        parts.append("{first_day} to {last_day}".format(**entry["window"]))
    if entry.get("checked") is False:
        parts.append("only its settings could be checked")
    return ", ".join(filter(None, parts))
