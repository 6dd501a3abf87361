"""Keeps a broken feed from replacing good results."""

from __future__ import annotations

from basket.errors import InputError
from basket.runs.publish import Outcome
from basket.runs.runs import Run

# The figures of a run's summary that measure its source. They come from the very snapshot that was mined.
SIZES = ("lines", "baskets", "customers")


def require_plausible(outcome: Outcome, current: Run | None, max_shrink: float) -> None:
    stays = "Nothing was published" if current is None else f"Run {current.run_id} stays in view"
    for what in SIZES:
        size = outcome.summary.get(what)
        if size == 0:
            raise InputError(f"The source has no {what}. {stays}. Check the export, the window and where.")
        before = None if current is None else current.summary.get(what)
        if isinstance(size, int) and isinstance(before, int) and before and (before - size) / before > max_shrink:
            raise InputError(
                f"The source shrank from {before:,} {what} to {size:,}, by {1 - size / before:.0%}, and max_shrink "
                f"allows {max_shrink:.0%}. {stays}. If the data is right, run the job once with --accept-shrink."
            )
