import os

import pytest


def require(met, reason):
    """Skips on a user's machine, and fails under CI."""
    if not met:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
