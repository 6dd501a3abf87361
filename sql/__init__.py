"""SQL templates, a file per step."""
