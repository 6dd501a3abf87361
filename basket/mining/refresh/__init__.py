"""Brings the baskets and counts of an earlier run up to date, from the baskets that have changed since."""
