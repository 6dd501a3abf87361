"""Customers over time: what they buy again, and what they buy next."""
