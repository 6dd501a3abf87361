"""The scorecard of each item."""
