from tests.judging.conftest import groceries, shop

__all__ = ["groceries", "shop"]
