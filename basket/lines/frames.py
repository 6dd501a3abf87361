"""DataFrames and Arrow tables as sources."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from basket.errors import InputError


def as_scannable(frame: Any, flag: str) -> Any:
    """The frame in a form that DuckDB can scan more than once."""
    # Asked of the type, since a pandas frame shows its columns as attributes.
    if hasattr(type(frame), "collect_schema"):
        return frame.lazy().collect().to_arrow()
    if isinstance(frame, list) or (hasattr(frame, "ndim") and frame.ndim == 1):
        return _one_list_column(frame, flag)
    if not hasattr(frame, "columns"):
        raise InputError(f"{flag} must be a table's name or a DataFrame, not a {type(frame).__name__}.")
    return frame


def _one_list_column(baskets: Any, flag: str) -> Any:
    import pyarrow as pa
    from pandas import isna

    if not all(isinstance(basket, Collection) and not isinstance(basket, str | Mapping) for basket in baskets):
        raise InputError(
            f"{flag} must be a table's name, a DataFrame, or a list that has a list of items for each basket."
        )
    lists = [[None if isna(item) is True else str(item) for item in basket] for basket in baskets]
    return pa.table({"items": pa.array(lists, pa.list_(pa.string()))})


def one_hot_lines(frame: Any) -> Any | None:
    """Lines (basket_id, item) of a frame that has only true and false, or 0 and 1; None for any other."""
    import numpy as np
    import pyarrow as pa

    is_arrow = isinstance(frame, pa.Table)
    if not is_arrow and not hasattr(type(frame), "iloc"):
        return None
    names = frame.column_names if is_arrow else list(frame.columns)
    baskets = []
    for position in range(len(names)):
        column = frame.column(position).to_pandas() if is_arrow else frame.iloc[:, position]
        if column.dtype.kind not in "biuf":
            return None
        cells = column.to_numpy(dtype=float, na_value=0)
        baskets.append(np.flatnonzero(cells))
        if (cells[baskets[-1]] != 1).any():
            return None
    if not baskets:
        return None
    items = np.repeat(np.arange(len(names)), [len(rows) for rows in baskets])
    return pa.table(
        {"basket_id": np.concatenate(baskets) + 1, "item": pa.array([str(name) for name in names]).take(items)}
    )
