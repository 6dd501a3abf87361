"""Builds customer features, and fits, numbers and describes segments."""
