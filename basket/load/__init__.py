"""Loads files into a table.

A reader turns a file into a `Grid` of rows, and a layout turns that into a `Part` of text cells that SQL can
scan. All parts are then profiled together, so that a column's type rests on every value, and stored at once.
"""
