"""Rules for each group of baskets, and those that differ between groups."""
