"""Connections, dialects, SQL templates, and the one method that runs and logs SQL. A folder is an engine."""
