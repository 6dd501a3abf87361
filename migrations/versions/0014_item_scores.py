"""The scorecard of items, and changes in sales and links."""

revision = "0014"
down_revision = "0013"


def upgrade(schema: str) -> None:
    """The views are defined anew."""
