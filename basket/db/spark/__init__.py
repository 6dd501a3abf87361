"""Spark, in place."""
