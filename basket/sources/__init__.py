"""Loads files, finds the user's table and the roles of its columns, and cleans order lines."""
