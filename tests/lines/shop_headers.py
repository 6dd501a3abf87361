"""The header rows of five shop systems' order exports."""

SHOPIFY = (
    "Name,Email,Financial Status,Paid at,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,Discount Code,"
    "Discount Amount,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem compare at price,Lineitem sku,"
    "Billing Name,Billing Country,Cancelled at,Refunded Amount,Vendor,Location,Id,Source,Lineitem discount,Phone,"
    "Receipt Number,Payment ID"
)
SQUARE = (
    "Date,Time,Time Zone,Category,Item,Qty,Price Point Name,SKU,Modifiers Applied,Gross Sales,Discounts,Net Sales,Tax,"
    "Transaction ID,Payment ID,Device Name,Notes,Details,Event Type,Location,Dining Option,Customer ID,Customer Name,"
    "Customer Reference ID,Unit,Count,GTIN"
)
WOOCOMMERCE = (
    "order_id,order_number,order_date,status,shipping_total,order_total,order_currency,transaction_id,customer_id,"
    "billing_first_name,billing_email,billing_country,item_id,item_product_id,item_name,item_sku,item_quantity,"
    "item_subtotal,item_subtotal_tax,item_total,item_total_tax,item_refunded,item_refunded_qty,item_meta"
)
AMAZON = (
    "order-id,order-item-id,purchase-date,payments-date,buyer-email,buyer-name,sku,product-name,quantity-purchased,"
    "currency,item-price,item-tax,shipping-price,ship-country,sales-channel"
)
AMAZON_ALL_ORDERS = (
    "amazon-order-id,merchant-order-id,purchase-date,last-updated-date,order-status,sales-channel,product-name,sku,"
    "asin,item-status,quantity,currency,item-price,item-tax,item-promotion-discount,ship-country"
)
MAGENTO = (
    "item_id,order_id,parent_item_id,store_id,created_at,updated_at,product_id,product_type,sku,name,description,"
    "qty_canceled,qty_ordered,qty_refunded,price,discount_amount,row_total,customer_email"
)
