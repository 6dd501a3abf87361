"""The frame of a run: perform, publish, read, prune and export."""
