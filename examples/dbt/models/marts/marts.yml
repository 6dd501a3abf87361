version: 2

models:
  - name: cross_sell
    columns:
      - name: rule_id
        data_tests: [unique, not_null]
  - name: customer_segments
    columns:
      - name: customer_id
        data_tests: [unique, not_null]
