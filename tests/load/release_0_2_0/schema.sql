CREATE SCHEMA basket_ledger;
CREATE TABLE basket_ledger.files(ledger VARCHAR, file INTEGER, first_edition INTEGER, path VARCHAR, sheet VARCHAR, sha256 VARCHAR, bytes BIGINT, "rows" BIGINT, baskets BIGINT, basket_numbers BIGINT[][], loaded_at TIMESTAMP DEFAULT(CAST(now() AS TIMESTAMP_US)));
CREATE TABLE basket_ledger.lines(ledger VARCHAR, file INTEGER, "key" VARCHAR, digest UBIGINT);
CREATE TABLE basket_ledger."tables"(ledger VARCHAR, table_name VARCHAR, table_rows BIGINT, settled VARCHAR, checksums VARCHAR);
CREATE TABLE carts(basket_id VARCHAR, item VARCHAR);
CREATE TABLE lost(receipt VARCHAR, sku VARCHAR, qty BIGINT, business_date DATE);
CREATE TABLE sales(order_id VARCHAR, item VARCHAR, quantity BIGINT, status VARCHAR, kiosk VARCHAR);

