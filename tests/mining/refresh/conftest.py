import pytest

from basket.mining.refresh import refresh
from tests.mining.refresh.shops import Shop


@pytest.fixture(autouse=True)
def _refresh_small_data(monkeypatch):
    monkeypatch.setattr(refresh, "FEW_LINES", 0)


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)
