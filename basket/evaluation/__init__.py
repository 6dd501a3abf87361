"""Tests what was found in earlier baskets on later ones."""
