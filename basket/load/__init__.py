"""Loads files into a table.

The table's `Ledger` tells which files are new. A reader turns each into a `Grid` of rows, and a layout turns that into
a `Part` of text cells that SQL can scan. All parts are profiled together, so that a column's type rests on every value.
Their baskets are then compared with those of the table and the ledger, and stored in one transaction.
"""
