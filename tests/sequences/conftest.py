from tests.published import demo_file, random_baskets, shop

__all__ = ["demo_file", "random_baskets", "shop"]
