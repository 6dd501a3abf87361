import pytest

from basket.lines.conventions import candidates, export_roles
from basket.lines.shop_exports import shop_export
from tests.lines import shop_headers


@pytest.mark.parametrize(
    ("header", "shop", "key"),
    [
        (shop_headers.SHOPIFY, "Shopify", "Name"),
        (shop_headers.SHOPIFY.lower().replace(" ", "_"), "Shopify", "name"),
        (shop_headers.SQUARE, "Square", "Transaction ID"),
        (shop_headers.WOOCOMMERCE, "WooCommerce", "order_id"),
        (shop_headers.AMAZON, "Amazon", "order-id"),
        (shop_headers.AMAZON_ALL_ORDERS, "Amazon", "amazon-order-id"),
        (shop_headers.MAGENTO, "Magento", "order_id"),
    ],
)
def test_an_export_is_known_by_its_headers(header, shop, key):
    columns = header.split(",")
    assert shop_export(columns).shop == shop
    assert candidates("basket", columns) == [key]
    assert export_roles(columns)[key] == "basket"


def test_any_other_table_goes_by_usual_names():
    columns = ["Name", "Receipt No", "order_id", "sku"]
    assert shop_export(columns) is None
    assert export_roles(columns) == {}
    assert candidates("basket", columns) == ["Receipt No", "order_id"]


def test_amazons_item_price_is_the_value_of_the_line():
    columns = shop_headers.AMAZON.split(",")
    assert (candidates("price", columns), candidates("amount", columns)) == ([], ["item-price"])
