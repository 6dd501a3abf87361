"""The catalogue and the scorecard of items."""

revision = "0012"
down_revision = "0011"


def upgrade(schema: str) -> None:
    """The views are defined anew."""
