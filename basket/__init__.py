"""Market-basket analysis and customer segmentation inside your database. `connect` leads to everything."""

from basket.api import Session, connect, run_job
from basket.errors import BasketError, BusyError, InputError, ResourceError, SearchTooLargeError

__all__ = [
    "BasketError",
    "BusyError",
    "InputError",
    "ResourceError",
    "SearchTooLargeError",
    "Session",
    "connect",
    "run_job",
]
