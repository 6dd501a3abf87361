"""Verdicts on group rules, and changes in sales and links."""

revision = "0011"
down_revision = "0010"


def upgrade(schema: str) -> None:
    """The views are defined anew."""
