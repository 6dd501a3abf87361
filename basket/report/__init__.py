"""HTML and charts from the results."""
