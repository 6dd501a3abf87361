"""Why a line is no purchase, as it follows "12 lines"."""

LEFT_OUT = {
    "no_basket": "without a basket id",
    "no_item": "without an item",
    "no_quantity": "without a quantity",
    "not_sold": "that are no sale, by their status",
    "returned": "returned or cancelled (net quantity not above zero)",
    "repeated": "repeating an item of their basket",
}
