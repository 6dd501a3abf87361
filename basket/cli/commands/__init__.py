"""A file for each feature: its commands' help, and how their results are printed."""
