"""Writes results to files: CSV, Parquet and PMML."""
