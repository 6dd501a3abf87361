"""The source of a run, the roles of its columns, and what counts as a purchase, a refund and its value."""
