"""Shows runs in IPython and Jupyter."""

from __future__ import annotations

import sys

from basket.runs.runs import Run


def display_runs() -> None:
    """From now on, a cell that ends in a run shows its summary. Outside IPython, nothing happens."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        shell.display_formatter.formatters["text/html"].for_type(Run, run_html)


def run_html(run: Run) -> str:
    from basket.report.facts import facts_of
    from basket.report.page import templates

    facts = facts_of(run, shows_ids=True) if run.kind in ("mine", "segment") else None
    return templates().get_template("run.html").render(run=run, facts=facts)
