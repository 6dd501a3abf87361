"""Whole commands, which span stages."""
