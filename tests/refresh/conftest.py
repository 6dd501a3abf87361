import pytest
from tests.refresh.shops import Shop

from basket.workflows import refresh


@pytest.fixture(autouse=True)
def _refresh_small_data(monkeypatch):
    monkeypatch.setattr(refresh, "FEW_LINES", 0)


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)
