"""Market-basket analysis and customer segmentation inside your database. `connect` leads to everything."""

from basket.api import Session, connect
from basket.errors import BasketError, BusyError, InputError, ResourceError, SearchTooLargeError

__all__ = ["BasketError", "BusyError", "InputError", "ResourceError", "SearchTooLargeError", "Session", "connect"]
