"""Each file has the printers of one feature's commands. basket/cli/table.py lists them."""
