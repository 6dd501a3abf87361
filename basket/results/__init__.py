"""The results schema: its migrations, and publishing and reading runs."""
