version: 2

sources:
  - name: till
    schema: main
    tables:
      - name: demo_sales

  - name: mined
    description: The views of basket. Each shows the newest run of every name.
    tables:
      - name: top_rules
      - name: segments
      - name: current_runs
        config:
          loaded_at_field: finished_at
          freshness:
            error_after: { count: 2, period: day }
