-- No rows: says that a demo table is synthetic, and marks it as the demo's own.
COMMENT ON TABLE {{ table }} IS {{ comment }}
