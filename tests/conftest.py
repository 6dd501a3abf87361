import logging
import os
from pathlib import Path

import pytest
from hypothesis import settings

from basket.spelling import in_flags
from tests.needs import require
from tests.plain_values import check_every_template
from tests.tiers import mark_tier

# The tests run a process on each core already, where idle BLAS threads only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--write-snapshots", action="store_true", help="rewrite the snapshots of SQL: make snapshots")


def pytest_configure():
    check_every_template()


def pytest_itemcollected(item):
    mark_tier(item)


@pytest.fixture(autouse=True)
def plain_log(caplog):
    """PySpark's loggers would make pytest's handler write JSON, each time that pytest adds it to them."""
    caplog.handler.format = logging.Formatter("%(levelname)s %(message)s").format


@pytest.fixture(autouse=True)
def spelling():
    """Tests match a message as the source writes it, with flags. Those in tests/api/ see Python's keywords."""
    with in_flags():
        yield


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public data sets, which lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    require(folder.is_dir(), "the public data sets are not in ../shared/data")
    return folder
