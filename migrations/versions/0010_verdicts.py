"""Customers and controls in verdicts."""

revision = "0010"
down_revision = "0009"


def upgrade(schema: str) -> None:
    """The views are defined anew."""
