import pytest

from basket.workflows import refresh
from tests.refresh.shops import Shop


@pytest.fixture(autouse=True)
def _refresh_small_data(monkeypatch):
    monkeypatch.setattr(refresh, "FEW_LINES", 0)


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)
