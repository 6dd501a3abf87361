"""Keeps a broken feed from replacing good results."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from basket.errors import InputError

# The figures of a run's summary that measure its source. They come from the very snapshot that was mined.
SIZES = ("lines", "baskets", "customers")


def check_size(new: Mapping[str, Any], current: Mapping[str, Any], *, max_shrink: float) -> None:
    for what in SIZES:
        size = new.get(what)
        if size == 0:
            raise InputError(f"The source has no {what}. Nothing was replaced. Check the export, the window and where.")
        before = current.get(what)
        if isinstance(size, int) and isinstance(before, int) and before and (before - size) / before > max_shrink:
            raise InputError(
                f"The source shrank from {before:,} {what} to {size:,}, by {1 - size / before:.0%}, and max_shrink "
                f"allows {max_shrink:.0%}. Nothing was replaced. If the data is right, run the job once with "
                "--accept-shrink."
            )
