"""A synthetic shop, and the main job run on it."""
