#!/bin/sh
# Builds the lines, mines them, then builds all that reads the results.
set -e
dbt build --select +order_lines
basket mine shop.duckdb --table order_lines
basket segment shop.duckdb --table order_lines
dbt build --select source:mined+
