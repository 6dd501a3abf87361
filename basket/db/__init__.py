"""Connections, quoting, SQL templates, and the one method that runs and logs SQL."""
