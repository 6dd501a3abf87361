"""Fitted parameters, structure and descriptions of segments."""

revision = "0009"
down_revision = "0008"


def upgrade(schema: str) -> None:
    """The views are defined anew."""
