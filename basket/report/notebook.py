"""Shows runs in IPython and Jupyter."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import partial
from typing import cast

from basket.runs.kinds import MINE, SEGMENT
from basket.runs.runs import Run, is_of
from basket.runs.summaries import LinesSummary


def display_runs(show_values: Sequence[str] | str | None = None) -> None:
    """From now on, a cell that ends in a run shows its summary. Outside IPython, nothing happens.

    Notebooks are shared as reports are, so a summary quotes only the values of the columns in `show_values`. None keeps
    the choice that was made before.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        formatter = shell.display_formatter.formatters["text/html"]
        if show_values is not None or Run not in formatter:
            columns = [show_values] if isinstance(show_values, str) else show_values or ()
            formatter.for_type(Run, partial(run_html, show_values=columns))


def run_html(run: Run, show_values: Sequence[str] = ()) -> str:
    from basket.report.facts import facts_of
    from basket.report.page import templates
    from basket.report.privacy.gate import Gate
    from basket.report.privacy.settings import screened_run

    facts = None
    if is_of(run, MINE) or is_of(run, SEGMENT):
        run = screened = screened_run(Gate(asked=show_values), cast(Run[LinesSummary], run), {})
        facts = facts_of(screened)
    return templates().get_template("run.html").render(run=run, facts=facts)
